//! `tapsight fixations` and `tapsight session attach`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use tapsight_data::tracker::{self, Eye, Gaze, Options, TimeUnit};
use tapsight_study::session::gaze::Hints;

use super::output::print;
use crate::files;
use crate::services::gaze;
use crate::store::{Session, Store};

#[derive(Args)]
pub struct TrackerFile {
    /// An export of Tobii Pro Lab, Tobii Studio, Gazepoint, EyeLink, Data Viewer or Pupil Neon, or
    /// a CSV of samples or fixations
    file: PathBuf,
    /// The display's size in pixels, for a file whose positions run from 0 to 1
    #[arg(long, value_name = "WxH", value_parser = tracker::screen_size)]
    screen: Option<[f32; 2]>,
    /// left or right, for a file that has both
    #[arg(long)]
    eye: Option<Eye>,
    /// The display's pixels in one degree, for finding fixations in raw samples [default: 40]
    #[arg(long, value_name = "N", value_parser = tracker::px_per_degree)]
    px_per_degree: Option<f32>,
    /// s, ms, us or ns, for a column of times that has no unit
    #[arg(long, value_name = "UNIT")]
    time_unit: Option<TimeUnit>,
    /// The recording to read, in a file that has several
    #[arg(long, value_name = "NAME")]
    recording: Option<String>,
}

/// How to line up a file that has neither clicks nor a time in UTC.
#[derive(Args)]
pub struct Timing {
    /// The tracker's time, as `tapsight fixations` prints it, at the start of the first task
    #[arg(long, value_name = "MS", allow_negative_numbers = true)]
    offset_ms: Option<f64>,
    /// For EyeLink: the first words of the MSG lines that each mark a task's start
    #[arg(long, value_name = "TEXT", conflicts_with = "offset_ms")]
    start_message: Option<String>,
    /// The task that the first of those lines marks [default: 1]
    #[arg(long, value_name = "N", requires = "start_message")]
    first_task: Option<usize>,
}

impl TrackerFile {
    fn read(&self, start_message: Option<String>) -> Result<Gaze> {
        let &Self {
            screen,
            eye,
            px_per_degree,
            time_unit,
            ..
        } = self;
        let options = Options {
            screen,
            eye,
            px_per_degree,
            time_unit,
            recording: self.recording.clone(),
            start_message,
        };
        let bytes = files::read(&self.file)?;
        let gaze = gaze::read_tracker_file(&bytes, &options)
            .with_context(|| self.file.display().to_string())?;
        if gaze.filtered {
            let assumed = if px_per_degree.is_none() {
                " It took a degree to be 40 px; --px-per-degree sets that."
            } else {
                ""
            };
            eprintln!(
                "The file has only raw samples, so a velocity filter found the fixations.{assumed}"
            );
        }
        Ok(gaze)
    }

    pub fn print_fixations(&self) -> Result<()> {
        let gaze = self.read(None)?;
        if !gaze.recordings.is_empty() {
            eprintln!(
                "These are of several recordings on one clock. For one, pass --recording with one \
                 of {:?}.",
                gaze.recordings
            );
        }
        let rows = gaze.fixations.iter().map(|fixation| {
            format!(
                "{:.1},{:.1},{:.1},{:.1}\n",
                fixation.start_ms, fixation.duration_ms, fixation.at.x, fixation.at.y
            )
        });
        print("start_ms,duration_ms,x,y\n".to_string() + &rows.collect::<String>())
    }

    pub async fn attach(&self, store: &Store, session: &Session, timing: Timing) -> Result<()> {
        let Timing {
            offset_ms,
            start_message,
            first_task,
        } = timing;
        let hints = Hints {
            offset_ms,
            first_task,
            px_per_degree: self.px_per_degree,
        };
        let name = self.file.file_name().unwrap_or_default().to_string_lossy();
        let report = gaze::attach(store, session, &name, self.read(start_message)?, hints).await;
        print(
            report
                .map_err(anyhow::Error::from)
                .with_context(|| self.file.display().to_string())?,
        )
    }
}
