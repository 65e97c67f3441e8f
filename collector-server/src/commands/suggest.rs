//! `tapsight suggest`.

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::{Args, Subcommand};
use tapsight_data::list;
use tapsight_data::menu::{Freedom, Menu};
use tapsight_predict::menu::suggest::Search;
use tapsight_synthesis::person::assumptions;

use super::list::ListOptions;
use super::output::{print, with_progress};
use crate::{files, model_folders};

#[derive(Subcommand)]
pub enum Suggest {
    /// Print a list of labels in the quickest order that the model can find for its uses
    #[command(after_help = "Example: tapsight suggest menu usage.csv --pin Quit")]
    Menu(SuggestMenu),
}

#[derive(Args)]
pub struct SuggestMenu {
    /// A list of labels with optional levels, groups and counts
    #[arg(value_name = "LIST")]
    source: PathBuf,
    /// Keep this label or path in its place; may be repeated
    #[arg(long, value_name = "LABEL")]
    pin: Vec<String>,
    /// Let items leave their groups
    #[arg(long)]
    free_groups: bool,
    /// Let the most used items leave their parents for the top level
    #[arg(long)]
    free_parents: bool,
    #[command(flatten)]
    list: ListOptions,
}

impl Suggest {
    pub fn run(self) -> Result<()> {
        let Self::Menu(menu) = self;
        menu.run()
    }
}

impl SuggestMenu {
    fn freedom(&self, menu: &Menu) -> Result<Freedom> {
        let mut pins = Vec::new();
        for name in &self.pin {
            match menu.items_called(name)[..] {
                [index] => pins.push(index),
                [] => bail!("--pin {name:?} is no label or path in the list"),
                [first, ..] => bail!(
                    "--pin {name:?} is in several places; give a whole path, such as {:?}",
                    menu.name(first)
                ),
            }
        }
        Ok(Freedom {
            pins,
            frees_groups: self.free_groups,
            frees_parents: self.free_parents,
        })
    }

    fn run(self) -> Result<()> {
        let (mut model, _) = model_folders::menu_model(self.list.model.as_deref())?;
        let given = files::parse(&self.source, |text| self.list.read(text))?;
        let input = self.list.input;
        let mut search = Search::new(
            &mut model,
            given.menu.clone(),
            input,
            &self.freedom(&given.menu)?,
        )?;
        let suggested = with_progress(|progress| {
            loop {
                progress(format!("Searching: {:.0}%", 100.0 * search.progress()));
                if let Some(outcome) = search.step(&mut model).transpose() {
                    break outcome;
                }
            }
        })?;

        let before_ms = model.predict_usage(&given.menu, input)?;
        let after_ms = model.predict_usage(&suggested, input)?;
        let usage = if given.has_counts {
            "this usage"
        } else {
            "even use"
        };
        eprintln!(
            "With {usage}, the model expects {after_ms:.0} ms for a selection in place of {before_ms:.0} ms, which is {:.1}% less.",
            100.0 * (1.0 - after_ms / before_ms)
        );
        let cautions = [
            model.card.caution(suggested.kinds(input)),
            model.blind_spot(&suggested).map(String::from),
            model.reads_layout().then(assumptions),
        ];
        cautions
            .into_iter()
            .flatten()
            .for_each(|caution| eprintln!("{caution}"));
        print(list::write::file(&suggested, given.has_counts))
    }
}
