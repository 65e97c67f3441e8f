//! Describes a menu study's task, for the method paragraph of its report.

use super::settings::{Frequencies, Law, MenuSettings, Targets};
use crate::words::{counted, listed};

/// The distinct values as a list such as "8, 12 or 16".
fn any_of<T: PartialEq + ToString>(values: impl Iterator<Item = T>) -> String {
    let mut distinct = Vec::new();
    for value in values {
        if !distinct.contains(&value) {
            distinct.push(value);
        }
    }
    listed(distinct.iter().map(T::to_string), "or")
}

pub(super) fn describe(settings: &MenuSettings) -> String {
    let sources = settings.sources();
    let lengths = any_of(sources.iter().map(|source| source.length()));
    let heights = any_of(sources.iter().map(|source| source.row_height_px));
    let devices = settings.input.in_words();
    let levels = if sources.iter().any(|source| source.is_nested()) {
        " A nested menu showed one level at a time, with a Back button, and was timed over the whole path."
    } else {
        ""
    };
    if !settings.tasks.is_empty() {
        let tasks = counted(settings.tasks.len(), "task", "tasks");
        return format!(
            "This was a tree test of {tasks}, in random order and without practice or feedback. A person read a prompt, pressed Start, and chose an item or gave up. The menus had {lengths} items that could be chosen, in rows of {heights} CSS px.{levels} A task was a success if the chosen item was one of its answers, and direct if the person never went back. No task was left out for its length or for an unclean touch.{devices}"
        );
    }
    let scrolling = if sources.iter().any(|source| source.fixed_rows().is_none()) {
        " A list that was taller than the screen scrolled."
    } else {
        ""
    };
    let labels = if settings.menus.is_empty() {
        ", and their labels were drawn at random for each person"
    } else {
        ""
    };
    let blocks = counted(settings.blocks as usize, "block", "blocks");
    let trials = any_of(sources.iter().map(|source| {
        source
            .counts()
            .iter()
            .map(|&count| u64::from(count))
            .sum::<u64>()
    }));
    let uses = any_of(sources.iter().map(|source| match source.frequencies {
        Frequencies::Law(Law::Uniform) => "equal",
        Frequencies::Law(Law::Zipf) => "Zipfian",
        Frequencies::Counts(_) => "given",
    }));
    let targets = match settings.targets {
        Targets::Shuffled => "shuffled within each block",
        Targets::Random => "drawn independently for each trial",
    };
    let practice = counted(
        settings.practice_trials,
        "practice trial",
        "practice trials",
    );
    let errors = if settings.repeat_errors {
        "was repeated"
    } else {
        "was not repeated"
    };
    format!(
        "In each trial, a person read a target's name, pressed Start and selected that item from a \
         menu. The menus had {lengths} items in rows of {heights} CSS px{labels}.{levels}{scrolling} After {practice}, \
         each menu was used for {blocks} of {trials} trials. Targets had {uses} frequencies and were \
         {targets}. A wrong selection {errors}.{devices}"
    )
}
