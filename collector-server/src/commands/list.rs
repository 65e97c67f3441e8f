//! The options of the commands that read a list of labels.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use tapsight_data::list::{self, List};
use tapsight_data::menu::Input;

#[derive(Args)]
pub struct ListOptions {
    /// A model's folder, in place of the shipped model
    #[arg(long, value_name = "DIR")]
    pub model: Option<PathBuf>,
    /// For labels: the column that counts their uses, where several could
    #[arg(long, value_name = "NAME")]
    count_column: Option<String>,
    /// For labels: touch or mouse
    #[arg(long, default_value_t = Input::Touch)]
    pub input: Input,
}

impl ListOptions {
    /// Parses a list of labels, and prints notes on how it was interpreted.
    pub fn read(&self, text: &str) -> Result<List> {
        anyhow::ensure!(
            !tapsight_data::table::has_header(text),
            "this takes a file of labels, and this is a trial table"
        );
        let list = list::read(text, self.count_column.as_deref())?;
        list.notes.iter().for_each(|note| eprintln!("{note}"));
        if let [_, others @ ..] = list.count_columns.as_slice()
            && !others.is_empty()
        {
            eprintln!("--count-column takes another of {others:?}.");
        }
        Ok(list)
    }
}
