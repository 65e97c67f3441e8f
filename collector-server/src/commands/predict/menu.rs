//! `tapsight predict menu`.

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;
use tapsight_data::list::{self, List};
use tapsight_data::menu::{Input, Organisation};
use tapsight_data::table;
use tapsight_predict::menu;

use crate::commands::output::{print, print_csv};
use crate::{files, inputs, model_folders};

#[derive(Args)]
pub struct PredictMenu {
    /// A trial table, an export folder, or a list of labels with optional groups and counts
    #[arg(value_name = "INPUT")]
    source: PathBuf,
    /// A model's folder, in place of the shipped model
    #[arg(long, value_name = "DIR")]
    model: Option<PathBuf>,
    /// For labels: unordered, alphabetical or semantic [default: semantic with groups, else
    /// unordered]
    #[arg(long)]
    organisation: Option<Organisation>,
    /// For labels: the column that counts their uses, where several could
    #[arg(long, value_name = "NAME")]
    count_column: Option<String>,
    /// For labels: touch or mouse
    #[arg(long, default_value_t = Input::Touch)]
    input: Input,
    /// For labels: how many blocks, each with every item once
    #[arg(long, value_name = "N", default_value_t = 12, value_parser = clap::value_parser!(u16).range(1..=1000))]
    blocks: u16,
    /// For labels: print how much each earlier selection of an item sways its time, for each
    /// organisation
    #[arg(long, conflicts_with_all = ["organisation", "blocks"])]
    memory: bool,
}

impl PredictMenu {
    /// Parses a list of labels, and prints notes on how it was interpreted.
    fn list(&self, text: &str) -> Result<List> {
        let list = list::read(text, self.count_column.as_deref())?;
        list.notes.iter().for_each(|note| eprintln!("{note}"));
        if let [_, others @ ..] = list.count_columns.as_slice()
            && !others.is_empty()
        {
            eprintln!("--count-column takes another of {others:?}.");
        }
        Ok(list)
    }

    pub fn run(self) -> Result<()> {
        let (mut model, _) = model_folders::menu_model(self.model.as_deref())?;
        if self.memory {
            let menu = files::parse(&self.source, |text| match table::has_header(text) {
                true => bail!("--memory takes a file of labels, and this is a trial table"),
                false => Ok(self.list(text)?.menu),
            })?;
            let sways = model.memory(&menu, self.input)?.into_iter();
            let rows = sways.map(|sway| {
                [
                    sway.organisation.to_string(),
                    sway.selections_ago.to_string(),
                    format!("{:.2}", sway.sway_ms),
                ]
            });
            return print_csv(["organisation", "selections_ago", "sway_ms"], rows);
        }
        let mut tables = Vec::new();
        for file in inputs::table_files(&self.source)? {
            tables.push(files::parse(&file, |text| {
                if table::has_header(text) {
                    return Ok(model.predict_table(text)?);
                }
                let List {
                    mut menu,
                    has_counts,
                    ..
                } = self.list(text)?;
                menu.organisation = self.organisation.unwrap_or(menu.organisation);
                anyhow::Ok(model.predict_labels(
                    menu,
                    has_counts,
                    self.input,
                    self.blocks.into(),
                )?)
            })?);
        }
        tables
            .iter()
            .filter_map(|table| table.caution.as_ref())
            .for_each(|caution| eprintln!("{caution}"));
        print(menu::PredictedTable::join(tables))
    }
}
