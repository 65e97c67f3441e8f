//! The route that a person took through a nested menu, its scores, and the exported table of routes.

use tapsight_data::labels;
use tapsight_data::menu::Menu;

use super::plan::PlannedMenu;
use super::trial_row::TrialRow;
use crate::session::columns::{Columns, ORDER, Row, STIMULUS};

/// Where a person was after each choice or step back. None is the top level.
#[derive(Debug, Clone, PartialEq)]
pub struct Route(pub Vec<Option<usize>>);

impl Route {
    pub(super) fn of(trial: &TrialRow, menu: &Menu) -> Self {
        let levels = trial.visits[1..].iter().map(|visit| visit.parent);
        let chosen = trial
            .selection
            .map(|selection| selection.item)
            .filter(|&item| item < menu.items.len());
        Self(levels.chain(chosen.map(Some)).collect())
    }

    pub fn first_choice(&self) -> Option<usize> {
        *self.0.first()?
    }

    pub fn end(&self) -> Option<usize> {
        *self.0.last()?
    }

    pub fn is_success(&self, answers: &[usize]) -> bool {
        self.end().is_some_and(|end| answers.contains(&end))
    }

    /// Whether every step went one level down, whether or not it led to an answer.
    pub fn is_direct(&self, menu: &Menu) -> bool {
        let earlier = [None].into_iter().chain(self.0.iter().copied());
        earlier
            .zip(&self.0)
            .all(|(from, to)| to.is_some_and(|to| menu.parent_of(to) == from))
    }

    /// The first place that is not among those on the way to an answer.
    pub fn wrong_turn(&self, on_the_way: &[usize]) -> Option<usize> {
        self.0
            .iter()
            .flatten()
            .copied()
            .find(|place| !on_the_way.contains(place))
    }
}

/// What the findings keep of one finished task of a tree test.
pub struct Find {
    pub menu: Box<str>,
    pub task: usize,
    pub route: Route,
    pub gave_up: bool,
    /// None if the task was interrupted.
    pub time_ms: Option<f64>,
}

#[derive(Clone, Copy)]
pub struct FindRow<'a> {
    pub planned: &'a PlannedMenu,
    pub trial: &'a TrialRow,
    pub route: &'a Route,
}

impl FindRow<'_> {
    fn name(self, place: Option<usize>) -> String {
        place.map_or(String::new(), |place| self.planned.menu.name(place))
    }

    /// A score as 1 or 0, or None if the page closed before the task was over.
    fn score(self, holds: bool) -> Option<u8> {
        self.trial.time_ms().map(|_| holds.into())
    }
}

/// Returns the row of one task or trial, or the header if `source` is None.
pub fn row(source: Option<FindRow>) -> Row {
    Columns::of(source)
        .text("menu", STIMULUS, |find| &find.planned.name)
        .with("order", ORDER, |find| find.trial.planned.menu + 1)
        .with("task", "The task's place in the study file or, without tasks, the trial's number. Both count from 1.", |find| find.trial.planned.task.map_or(find.trial.number, |task| task + 1))
        .with("trial", "The trial's number within its sequence, from 1.", |find| find.trial.number)
        .text("prompt", "What the person was asked to find.", |find| find.planned.goal(find.trial.planned.target, find.trial.planned.task))
        .text("places", "Where the person was after each choice or step back, joined by |. An empty place is the top level.", |find| labels::join(find.route.0.iter().map(|&place| find.name(place))))
        .maybe("success", "1 if the person chose a right item. Empty if the page closed first.", |find| find.score(find.trial.correct()))
        .maybe("direct", "1 if the person never went back. Empty if the page closed first.", |find| find.score(find.route.is_direct(&find.planned.menu)))
        .text("first_choice", "The first item that the person chose in the top level.", |find| find.name(find.route.first_choice()))
        .maybe("gave_up", "1 if the person said that they would give up.", |find| find.score(find.trial.gave_up_ms.is_some()))
        .maybe("time_ms", super::table::TIME, |find| find.trial.time_ms())
        .with("usable", super::table::USABLE, |find| u8::from(find.trial.usable()))
        .into_row()
}
