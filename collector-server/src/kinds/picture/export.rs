//! Makes a picture study's export a picture folder: it adds the pictures and the looks at them.

use std::collections::HashSet;

use anyhow::{Context, Result};
use tapsight_data::picture::file;
use tapsight_data::picture::looks::{LOOKS_FILE, PICTURES_FILE};
use tapsight_data::sheet;
use tapsight_study::kinds::picture::plan::Task;
use tapsight_study::session::definition::Definition;

use super::viewed::{self, Viewing};
use crate::services::export::sink::Sink;
use crate::store::Store;

const LONGEST_STEM: usize = 60;

/// A name like the researcher's own that is safe on any system, and is not `taken` in any letter case.
fn file_name(given: &str, ending: &str, taken: &mut HashSet<String>) -> String {
    let last_part = given.rsplit(['/', '\\']).next().unwrap_or(given);
    let stem = last_part
        .rsplit_once('.')
        .map_or(last_part, |(stem, _)| stem);
    let safe = |character: char| {
        if character.is_alphanumeric() || "-_".contains(character) {
            character
        } else {
            '_'
        }
    };
    let stem = String::from_iter(
        stem.trim_start_matches('-')
            .chars()
            .take(LONGEST_STEM)
            .map(safe),
    );
    let stem = if stem.is_empty() { "picture" } else { &stem };
    let mut names = (1..).map(|number| {
        if number == 1 {
            format!("{stem}.{ending}")
        } else {
            format!("{stem}-{number}.{ending}")
        }
    });
    names
        .find(|name| taken.insert(name.to_lowercase()))
        .unwrap_or_default()
}

/// One task for each different picture in these revisions. The newest revision's come first, so that
/// they keep their names.
fn distinct_pictures(revisions: &[Definition]) -> Vec<Task> {
    let mut tasks: Vec<Task> = Vec::new();
    for study in revisions.iter().rev() {
        for task in study
            .plan_in_order(&study.own.get().stimulus_names(), 0)
            .pictures()
        {
            if tasks
                .iter()
                .all(|earlier| earlier.image.id != task.image.id)
            {
                tasks.push(task.clone());
            }
        }
    }
    tasks
}

fn texts<const N: usize>(cells: [&dyn ToString; N]) -> Vec<String> {
    cells.map(ToString::to_string).into()
}

pub async fn write(
    store: &Store,
    revisions: &[Definition],
    viewings: &[Viewing],
    sink: &mut Sink,
) -> Result<()> {
    let by_picture = viewed::by_picture(viewings);
    let mut taken = HashSet::new();
    let mut details = vec![texts([&"picture", &"site", &"px_per_degree", &"sha256"])];
    let mut looks = vec![texts([
        &"picture",
        &"participant",
        &"start_ms",
        &"duration_ms",
        &"x",
        &"y",
        &"simulated",
    ])];
    for task in distinct_pictures(revisions) {
        let id = task.image.id.as_str();
        let original = store.original_picture(id).await?;
        let media_type = file::media_type(&original).context("a stored picture is damaged")?;
        let name = file_name(&task.file, file::ending(media_type), &mut taken);
        sink.file(name.clone(), |out| Ok(out.write_all(&original)?))?;

        let page = by_picture
            .get(id)
            .map_or(task.page(), |viewings| viewed::page(viewings));
        details.push(texts([
            &name,
            &sheet::guard(&task.site),
            &page.screen.px_per_degree,
            &id,
        ]));
        for viewing in by_picture.get(id).into_iter().flatten() {
            let simulated = u8::from(viewing.simulated);
            for look in &viewing.looks {
                looks.push(texts([
                    &name,
                    &viewing.participant,
                    &look.start_ms,
                    &look.duration_ms,
                    &look.at.x,
                    &look.at.y,
                    &simulated,
                ]));
            }
        }
    }
    sink.file(PICTURES_FILE.into(), |out| {
        Ok(out.write_all(&sheet::write(details))?)
    })?;
    if !viewings.is_empty() {
        sink.file(LOOKS_FILE.into(), |out| {
            Ok(out.write_all(&sheet::write(looks))?)
        })?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pictures_name_stays_in_its_folder_and_differs_from_every_other() {
        let mut taken = HashSet::new();
        let names = [
            "../old/Home page.PNG",
            r"C:\new\home_page.png",
            "-=1+1.",
            ".png",
        ]
        .map(|given| file_name(given, "png", &mut taken));
        assert_eq!(
            names,
            [
                "Home_page.png",
                "home_page-2.png",
                "_1_1.png",
                "picture.png"
            ]
        );
    }
}
