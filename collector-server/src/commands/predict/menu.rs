//! `tapsight predict menu`.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use clap::Args;
use serde_json::json;
use tapsight_data::list::List;
use tapsight_data::menu::{Menu, Organisation};
use tapsight_data::table;
use tapsight_predict::menu::{MenuModel, PredictedTable};
use tapsight_synthesis::person::assumptions;

use crate::commands::list::ListOptions;
use crate::commands::output::{print, print_csv};
use crate::{files, inputs, model_folders};

#[derive(Args)]
pub struct PredictMenu {
    /// A trial table, an export folder, or a list of labels with optional levels, groups and counts
    #[arg(value_name = "INPUT")]
    source: PathBuf,
    #[command(flatten)]
    list: ListOptions,
    /// For labels: refuse them unless they are unordered, alphabetical or semantic
    #[arg(long)]
    organisation: Option<Organisation>,
    /// For labels: how many blocks, each with every item once
    #[arg(long, value_name = "N", default_value_t = 12, value_parser = clap::value_parser!(u16).range(1..=1000))]
    blocks: u16,
    /// For labels: print the times of the menu as a whole, as JSON
    #[arg(long, conflicts_with = "blocks")]
    summary: bool,
    /// For labels: print how much each earlier selection of an item sways its time, for each
    /// organisation
    #[arg(long, conflicts_with_all = ["organisation", "blocks", "summary"])]
    memory: bool,
}

impl PredictMenu {
    fn read_list(&self, model: &MenuModel, text: &str) -> Result<List> {
        let mut list = self.list.read(text)?;
        let menu = &mut list.menu;
        if !model.reads_layout() {
            // Such a model has only the organisation to go by, so it is told one.
            let usual = if menu.has_groups() {
                Organisation::Semantic
            } else {
                Organisation::Unordered
            };
            menu.organisation = self.organisation.unwrap_or(usual);
        } else if let Some(claim) = self.organisation {
            menu.check_claim(claim).map_err(|cause| anyhow!(cause))?;
        }
        model
            .blind_spot(menu)
            .iter()
            .for_each(|note| eprintln!("{note}"));
        Ok(list)
    }

    fn print_memory(&self, model: &mut MenuModel, menu: &Menu) -> Result<()> {
        let sways = model.memory(menu, self.list.input)?.into_iter();
        let rows = sways.map(|sway| {
            [
                sway.organisation.to_string(),
                sway.selections_ago.to_string(),
                format!("{:.2}", sway.sway_ms),
            ]
        });
        print_csv(["organisation", "selections_ago", "sway_ms"], rows)
    }

    fn print_summary(&self, model: &mut MenuModel, menu: &Menu) -> Result<()> {
        let input = self.list.input;
        let rounded = |time_ms: f32| (f64::from(time_ms) * 100.0).round() / 100.0;
        let caution = model.card.caution(menu.kinds(input));
        let summary = json!({
            "expected_ms": rounded(model.predict_usage(menu, input)?),
            "novice_ms": model.predict_blocks(menu, input, 1)?.mean().map(rounded),
            "in_evidence": caution.is_none(),
            "organisation": menu.organisation,
            "caution": caution,
            "assumptions": model.reads_layout().then(assumptions),
        });
        print(format!("{summary:#}\n"))
    }

    pub fn run(self) -> Result<()> {
        let (mut model, _) = model_folders::menu_model(self.list.model.as_deref())?;
        if self.memory || self.summary {
            let menu = files::parse(&self.source, |text| self.read_list(&model, text))?.menu;
            return if self.memory {
                self.print_memory(&mut model, &menu)
            } else {
                self.print_summary(&mut model, &menu)
            };
        }
        let mut tables = Vec::new();
        for file in inputs::table_files(&self.source)? {
            tables.push(files::parse(&file, |text| {
                if table::has_header(text) {
                    return Ok(model.predict_table(text)?);
                }
                let List {
                    menu, has_counts, ..
                } = self.read_list(&model, text)?;
                anyhow::Ok(model.predict_labels(
                    &menu,
                    has_counts,
                    self.list.input,
                    self.blocks.into(),
                )?)
            })?);
        }
        tables
            .iter()
            .filter_map(|table| table.caution.as_ref())
            .for_each(|caution| eprintln!("{caution}"));
        print(PredictedTable::join(tables))
    }
}
