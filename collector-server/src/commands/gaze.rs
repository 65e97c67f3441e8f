//! `tapsight fixations` and `tapsight session attach`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;
use tapsight_data::tracker::{self, Eye, Gaze, Options, TimeUnit};
use tapsight_study::derive::gaze::{Basis, align};
use tapsight_study::derive::{History, tables};

use super::print;
use crate::files;
use crate::store::{Session, Store};

#[derive(Args)]
pub struct TrackerFile {
    /// An export of Tobii Pro Lab, Tobii Studio, Gazepoint, EyeLink or Pupil Neon, or a CSV of samples or fixations
    file: PathBuf,
    /// The display's size in pixels, for a file whose positions run from 0 to 1
    #[arg(long, value_name = "WxH", value_parser = size)]
    screen: Option<[f32; 2]>,
    /// left or right, for a file that has both
    #[arg(long)]
    eye: Option<Eye>,
    /// The display's pixels in one degree, for finding fixations in raw samples [default: 40]
    #[arg(long, value_name = "N", value_parser = px_per_degree)]
    px_per_degree: Option<f32>,
    /// s, ms, us or ns, for a column of times that has no unit
    #[arg(long, value_name = "UNIT")]
    time_unit: Option<TimeUnit>,
    /// The recording to read, in a file that has several
    #[arg(long, value_name = "NAME")]
    recording: Option<String>,
}

fn size(text: &str) -> Result<[f32; 2], &'static str> {
    let side = |text: &str| text.parse::<u16>().ok().filter(|&px| px > 0).map(f32::from);
    text.split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some([side(width)?, side(height)?]))
        .ok_or("expected a size such as 1920x1080")
}

fn px_per_degree(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|px| (4.0..=1000.0).contains(px)).ok_or("expected a number from 4 to 1000")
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
        let (gaze, name) = (self.read()?, self.file.display());
        ensure!(
            gaze.recordings.is_empty(),
            "{name}: it holds several recordings; pass --recording with one of {:?}",
            gaze.recordings
        );
        let (plan, log) = store.log(&session.facts.id).await?.context("the session has been deleted")?;
        let history = History::new(&plan, &log);
        let derived = tables::Session::new(&session.facts, &history);
        let display = derived.device.map_or([1.0; 2], |device| device.screen);
        let alignment = align(&gaze, &derived.recordings, display, offset_ms, self.px_per_degree)
            .with_context(|| name.to_string())?;
        store.attach(&session.facts.id, &alignment.recordings).await?;

        let mut report = match alignment.basis {
            Basis::Acts { matched, error_ms } => format!("Aligned by {matched} clicks and keys in both logs; the remaining error is {error_ms:.1} ms (RMS).\n"),
            Basis::WallClock => "Aligned by wall clock. The remaining error is that between the two computers' clocks, which cannot be measured here.\n".into(),
            Basis::Given => "Aligned by the given offset. The remaining error is that offset's own.\n".into(),
        };
        report += &format!("The first task began at {:.1} ms on the tracker's clock.\n", alignment.offset_ms);
        report.extend(
            alignment.error_px.map(|error_px| format!("Clicks in the two logs lie {error_px:.1} px apart (median).\n")),
        );
        for task in &derived.recordings {
            let attached = alignment.recordings.iter().find(|(id, _)| *id == task.recording.id);
            report += &format!(
                "{}: {} fixations from this file\n",
                task.recording.id,
                attached.map_or(0, |(_, it)| it.fixations.len())
            );
        }
        print(report)
    }
}
