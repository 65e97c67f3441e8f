//! One session in a few numbers: its summary, and its part in each of the papers' figures.

use anyhow::Result;
use tapsight_data::attention::{Method, Mode};
use tapsight_data::card::{Card, MenuKind, Situation};
use tapsight_data::menu::{Input, Trial};
use tapsight_data::recording::{Group, Recording};
use tapsight_predict::ModelFiles;
use tapsight_predict::attention::AttentionModel;
use tapsight_predict::attention::analysis::{self, Signal};
use tapsight_predict::attention::features::Features;
use tapsight_predict::menu::MenuModel;
use tapsight_study::definition::Kind;
use tapsight_study::derive::Status;
use tapsight_study::derive::flags::Flag;
use tapsight_study::derive::tables::Session;
use tapsight_study::research::{Measure, Summary};

const DWELL_POINTS: usize = 10;

pub struct Curve {
    pub measure: Measure,
    pub name: String,
    /// For a menu, what most of its trials were done with.
    pub input: Option<Input>,
    pub predicted: bool,
    pub values: Vec<Option<f32>>,
}

pub struct Digest {
    pub summary: Summary,
    pub curves: Vec<Curve>,
    pub menus: Vec<MenuKind>,
    /// One for each task.
    pub situations: Vec<Situation>,
    pub lapses: usize,
}

pub enum Predictor {
    Menu(Box<MenuModel>),
    Attention(Box<AttentionModel>),
}

impl Predictor {
    pub fn load(kind: Kind, files: &ModelFiles) -> Result<Self> {
        Ok(match kind {
            Kind::Menu => Self::Menu(MenuModel::load(files)?.into()),
            Kind::Editing => Self::Attention(AttentionModel::load(files, Method::Mixture)?.into()),
        })
    }

    pub fn card(&self) -> &Card {
        match self {
            Self::Menu(model) => &model.card,
            Self::Attention(model) => &model.card,
        }
    }
}

pub fn summary(session: &Session) -> Summary {
    let loads = session.history.log.events.chunk_by(|a, b| a.load == b.load);
    let device = session.device.map(|device| {
        format!(
            "{} × {}, {}",
            device.screen[0],
            device.screen[1],
            if device.touch { "touch" } else { "mouse" }
        )
    });
    let mut flags = session.flags.0.clone();
    let parts = session
        .trials
        .iter()
        .map(|trial| &trial.flags)
        .chain(session.recordings.iter().map(|task| &task.flags));
    // The last part of an unfinished session may be going on now.
    let going_on = (session.status == Status::Unfinished).then(|| parts.clone().count());
    for (number, own) in (1..).zip(parts) {
        for (&flag, reason) in own
            .0
            .iter()
            .filter(|(flag, _)| going_on != Some(number) || **flag != Flag::Interrupted)
        {
            flags.entry(flag).or_insert_with(|| reason.clone());
        }
    }
    Summary {
        progress: session.history.progress(),
        device,
        minutes: loads
            .map(|events| {
                (events[events.len() - 1].timed.t_ms - events[0].timed.t_ms).clamp(0.0, 1e9)
            })
            .sum::<f64>()
            / 60_000.0,
        flags: flags.into_iter().collect(),
    }
}

/// The mean of the values at each place.
fn means(values: impl Iterator<Item = (usize, f32)>) -> Vec<Option<f32>> {
    let mut sums: Vec<(f32, f32)> = Vec::new();
    for (place, value) in values.filter(|(_, value)| value.is_finite()) {
        sums.resize(sums.len().max(place + 1), (0.0, 0.0));
        sums[place] = (sums[place].0 + value, sums[place].1 + 1.0);
    }
    sums.into_iter()
        .map(|(sum, count)| (count > 0.0).then(|| sum / count))
        .collect()
}

impl Digest {
    pub fn without_figures(session: &Session) -> Self {
        Self {
            summary: summary(session),
            curves: Vec::new(),
            menus: Vec::new(),
            situations: session
                .recordings
                .iter()
                .map(|task| Situation::of(&task.recording, Mode::Online))
                .collect(),
            lapses: session.lapses(),
        }
    }

    pub fn new(session: &Session, predictor: &mut Predictor) -> Result<Self> {
        let mut digest = Self::without_figures(session);
        match predictor {
            Predictor::Menu(model) => digest.add_menus(session, model)?,
            Predictor::Attention(model) => digest.add_tasks(session, model)?,
        }
        let ratings = session
            .history
            .answers()
            .filter(|(question, _)| *question == "realism");
        if let Some(rating @ 1..=5) = ratings.last().and_then(|(_, answer)| answer.parse().ok()) {
            digest.add(
                Measure::Realism,
                "",
                false,
                (0..5).map(|place| (place, 100.0 * f32::from(place + 1 == rating))),
            );
        }
        Ok(digest)
    }

    fn add(
        &mut self,
        measure: Measure,
        name: &str,
        predicted: bool,
        values: impl Iterator<Item = (usize, f32)>,
    ) {
        self.curves.push(Curve {
            measure,
            name: name.into(),
            input: None,
            predicted,
            values: means(values),
        });
    }

    fn add_menus(&mut self, session: &Session, model: &mut MenuModel) -> Result<()> {
        for (sequence, rows) in session.sequences().iter().zip(
            session
                .trials
                .chunk_by(|a, b| a.planned.menu == b.planned.menu),
        ) {
            let trials = sequence.trials.as_slice();
            let menu = &sequence.trials[0].menu;
            let name = match &session.history.plan.menus[rows[0].planned.menu].name {
                unnamed if unnamed.is_empty() => session.facts.condition.clone(),
                name => name.clone(),
            };
            let earlier_curves = self.curves.len();
            let predicted_ms = model.predict(&[trials])?.remove(0);
            for measure in [Measure::TimeByBlock, Measure::TimeByPosition] {
                let place = |trial: &Trial| {
                    if measure == Measure::TimeByBlock {
                        trial.block as usize - 1
                    } else {
                        trial.target
                    }
                };
                let timed = || {
                    trials
                        .iter()
                        .zip(&predicted_ms)
                        .filter_map(|(trial, &predicted)| {
                            Some((place(trial), [trial.time_ms?, predicted]))
                        })
                };
                for predicted in [false, true] {
                    self.add(
                        measure,
                        &name,
                        predicted,
                        timed().map(|(place, times_ms)| (place, times_ms[usize::from(predicted)])),
                    );
                }
            }
            let usable = rows.iter().filter(|row| row.usable());
            self.add(
                Measure::Errors,
                &name,
                false,
                usable.map(|row| {
                    (
                        row.planned.block as usize - 1,
                        100.0 * f32::from(!row.correct()),
                    )
                }),
            );
            let touches = trials
                .iter()
                .filter(|trial| trial.input == Input::Touch)
                .count();
            let input = if 2 * touches >= trials.len() {
                Input::Touch
            } else {
                Input::Mouse
            };
            self.curves[earlier_curves..]
                .iter_mut()
                .for_each(|curve| curve.input = Some(input));
            self.menus.push(menu.kind(input));
        }
        Ok(())
    }

    fn add_tasks(&mut self, session: &Session, model: &mut AttentionModel) -> Result<()> {
        let finished = session
            .recordings
            .iter()
            .filter(|task| task.finished && task.is_possible());
        let tasks: Vec<&Recording> = finished.map(|task| &task.recording).collect();
        if tasks.is_empty() {
            return Ok(());
        }
        let observed = analysis::dwell_over_time(&tasks, DWELL_POINTS);
        let mut predicted = Vec::new();
        for task in &tasks {
            let features = Features::new(task);
            for point in 0..DWELL_POINTS {
                let t_ms = (point as f64 + 0.5) / DWELL_POINTS as f64 * task.duration_ms;
                predicted.push((
                    point,
                    analysis::shares(
                        model.map_at(&features, Mode::Online, t_ms)?.view(),
                        task.boxes_at(t_ms),
                    ),
                ));
            }
        }
        for group in Group::ALL
            .into_iter()
            .filter(|&group| group <= Group::Window)
        {
            let name = format!("{group} {}", group.title());
            self.add(
                Measure::Dwell,
                &name,
                false,
                observed
                    .iter()
                    .map(|shares| 100.0 * shares[group as usize])
                    .enumerate(),
            );
            self.add(
                Measure::Dwell,
                &name,
                true,
                predicted
                    .iter()
                    .map(|(point, shares)| (*point, 100.0 * shares[group as usize])),
            );
        }
        for signal in Signal::ALL {
            let with_gaze = tasks.iter().filter(|task| !task.fixations.is_empty());
            let axes =
                with_gaze.flat_map(|task| analysis::coupling(task, signal).into_iter().enumerate());
            let found = Vec::from_iter(axes.filter_map(|(axis, coupling)| Some((axis, coupling?))));
            self.add(
                Measure::Correlation,
                signal.name(),
                false,
                found
                    .iter()
                    .map(|(axis, it)| (*axis, it.correlation as f32)),
            );
            self.add(
                Measure::Lag,
                signal.name(),
                false,
                found.iter().map(|(axis, it)| (*axis, it.lag_ms as f32)),
            );
        }
        Ok(())
    }
}
