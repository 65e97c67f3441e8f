//! `tapsight fixations` and `tapsight session attach`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use tapsight_data::tracker::{self, Eye, Gaze, Options, TimeUnit};

use super::print;
use crate::store::{Session, Store};
use crate::{files, research};

#[derive(Args)]
pub struct TrackerFile {
    /// An export of Tobii Pro Lab, Tobii Studio, Gazepoint, EyeLink or Pupil Neon, or a CSV of samples or fixations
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

impl TrackerFile {
    fn read(&self) -> Result<Gaze> {
        let &Self { screen, eye, px_per_degree, time_unit, .. } = self;
        let options = Options { screen, eye, px_per_degree, time_unit, recording: self.recording.clone() };
        let gaze = files::parse(&self.file, |text| tracker::read(text, &options))?;
        if gaze.filtered {
            let assumed =
                if px_per_degree.is_none() { " It took a degree to be 40 px; --px-per-degree sets that." } else { "" };
            eprintln!("The file has only raw samples, so a velocity filter found the fixations.{assumed}");
        }
        Ok(gaze)
    }

    pub fn print_fixations(&self) -> Result<()> {
        let gaze = self.read()?;
        if !gaze.recordings.is_empty() {
            eprintln!(
                "These are of several recordings on one clock. For one, pass --recording with one of {:?}.",
                gaze.recordings
            );
        }
        let rows = gaze
            .fixations
            .iter()
            .map(|it| format!("{:.1},{:.1},{:.1},{:.1}\n", it.start_ms, it.duration_ms, it.at.x, it.at.y));
        print("start_ms,duration_ms,x,y\n".to_string() + &rows.collect::<String>())
    }

    pub async fn attach(&self, store: &Store, session: &Session, offset_ms: Option<f64>) -> Result<()> {
        let report = research::attach(store, session, self.read()?, offset_ms, self.px_per_degree).await;
        print(report.map_err(anyhow::Error::from).with_context(|| self.file.display().to_string())?)
    }
}
