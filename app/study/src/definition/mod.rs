//! A study's definition. `docs/study-file.md` describes each key.

mod check;
mod file;
mod texts;

use serde::{Deserialize, Serialize};
use tapsight_data::list::SEPARATOR;
use tapsight_data::menu::{Input, Organisation};
use tapsight_data::named_enum;
use tapsight_data::recording::Group;

use crate::api::{Problem, Welcome};
use crate::device::Needs;
use crate::layout::{Application, Area, Layout, Theme};
use crate::recruiter::Recruiter;

/// Above the menu stands the target's name.
const MENU_TOP_PX: f32 = 36.0;

named_enum! {
    #[derive(Default)]
    pub enum Kind {
        #[default]
        Menu = "menu",
        Editing = "editing",
    }
}

named_enum! {
    /// Whether a person does one condition or all of them.
    pub enum Design { Between = "between", Within = "within" }
}

named_enum! {
    pub enum Admit { Any = "any", Touch = "touch", Mouse = "mouse" }
}

named_enum! {
    pub enum Law { Uniform = "uniform", Zipf = "zipf" }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "expected \"uniform\", \"zipf\" or a list of counts"
)]
pub enum Frequencies {
    Law(Law),
    /// How often each position, top first, is the target in a block.
    Counts(Vec<u32>),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Question {
    pub id: String,
    pub text: String,
    /// With none, the answer is typed.
    #[serde(default)]
    pub choices: Vec<String>,
    #[serde(default)]
    pub required: bool,
}

/// A menu that everyone in its condition sees as written.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FixedMenu {
    pub name: String,
    pub items: Vec<String>,
    pub organisation: Option<Organisation>,
    pub frequencies: Option<Frequencies>,
}

/// An editor that everyone in its condition sees as written. Each area lists its groups in order.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FixedEditor {
    pub name: String,
    pub application: Application,
    /// Random for each task if absent.
    pub theme: Option<Theme>,
    #[serde(default)]
    pub left: Vec<Group>,
    #[serde(default)]
    pub right: Vec<Group>,
    #[serde(default)]
    pub above: Vec<Group>,
    #[serde(default)]
    pub below: Vec<Group>,
}

impl FixedEditor {
    pub fn new(name: String, layout: &Layout, theme: Theme) -> Self {
        let [left, right, above, below] = Area::ALL.map(|area| layout.groups_in(area).collect());
        Self {
            name,
            application: layout.application,
            theme: Some(theme),
            left,
            right,
            above,
            below,
        }
    }

    pub fn layout(&self) -> Layout {
        let areas = Area::ALL
            .into_iter()
            .zip([&self.left, &self.right, &self.above, &self.below]);
        let placed =
            areas.flat_map(|(area, groups)| groups.iter().map(move |&group| (area, group)));
        Layout {
            application: self.application,
            placed: placed.collect(),
        }
    }
}

/// It is stored with every default filled in, so a later release's defaults cannot change a study.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Definition {
    pub name: String,
    pub kind: Kind,
    pub title: String,
    pub consent: String,
    pub instructions: String,
    pub questions: Vec<Question>,
    pub final_questions: Vec<Question>,
    /// Finishers wanted in each condition.
    pub target: Option<u32>,
    /// How long a silent session keeps its place.
    pub slot_minutes: f64,
    pub screens: Vec<[f32; 2]>,
    pub recruiter: Recruiter,

    pub lengths: Vec<usize>,
    pub organisations: Vec<Organisation>,
    pub design: Design,
    pub blocks: u32,
    pub frequencies: Frequencies,
    pub labels: Vec<String>,
    pub groups: Vec<Vec<String>>,
    pub menus: Vec<FixedMenu>,
    pub input: Admit,
    pub row_height: f32,
    pub practice_trials: usize,
    pub pause_every: u32,
    pub repeat_errors: bool,

    pub applications: Vec<Application>,
    pub layouts: usize,
    pub layout_seed: u32,
    pub editors: Vec<FixedEditor>,
    pub rounds: usize,
    pub tasks_per_round: Vec<usize>,
    pub break_seconds: u32,
    pub calibration: bool,
    pub full_screen: bool,
    pub keep_text: bool,
}

impl Default for Definition {
    /// The papers' designs: Li et al., "Touchscreen Smartphone Dataset", and Xu et al.,
    /// "Procedure".
    fn default() -> Self {
        Self {
            name: String::new(),
            kind: Kind::Menu,
            title: String::new(),
            consent: String::new(),
            instructions: String::new(),
            questions: Vec::new(),
            final_questions: Vec::new(),
            target: None,
            slot_minutes: 30.0,
            screens: Vec::new(),
            recruiter: Recruiter::default(),
            lengths: vec![8, 12, 16],
            organisations: vec![Organisation::Unordered],
            design: Design::Between,
            blocks: 12,
            frequencies: Frequencies::Law(Law::Uniform),
            labels: Vec::new(),
            groups: Vec::new(),
            menus: Vec::new(),
            input: Admit::Any,
            row_height: 32.0,
            practice_trials: 3,
            pause_every: 1,
            repeat_errors: false,
            applications: Application::ALL.to_vec(),
            layouts: 30,
            layout_seed: 1,
            editors: Vec::new(),
            rounds: 3,
            tasks_per_round: vec![6, 7],
            break_seconds: 120,
            calibration: true,
            full_screen: true,
            keep_text: false,
        }
    }
}

/// One kind of menu in a study.
#[derive(Debug, Clone, Copy)]
pub enum Cell<'a> {
    Drawn {
        organisation: Organisation,
        length: usize,
    },
    Fixed(&'a FixedMenu),
}

impl Cell<'_> {
    pub fn name(self) -> String {
        match self {
            Self::Drawn {
                organisation,
                length,
            } => format!("{organisation}-{length}"),
            Self::Fixed(menu) => menu.name.clone(),
        }
    }

    pub fn length(self) -> usize {
        match self {
            Self::Drawn { length, .. } => length,
            Self::Fixed(menu) => menu.items.iter().filter(|item| *item != SEPARATOR).count(),
        }
    }
}

impl Definition {
    /// A paper's study, named after its kind.
    pub fn preset(kind: Kind) -> Self {
        let mut study = Self {
            name: kind.to_string(),
            kind,
            ..Self::default()
        };
        texts::fill_in(&mut study, |_| true);
        study
    }

    pub fn cells(&self) -> Vec<Cell<'_>> {
        if !self.menus.is_empty() {
            return self.menus.iter().map(Cell::Fixed).collect();
        }
        let of = |&organisation| {
            self.lengths.iter().map(move |&length| Cell::Drawn {
                organisation,
                length,
            })
        };
        self.organisations.iter().flat_map(of).collect()
    }

    pub fn frequencies_in<'a>(&'a self, cell: Cell<'a>) -> &'a Frequencies {
        match cell {
            Cell::Fixed(FixedMenu {
                frequencies: Some(own),
                ..
            }) => own,
            _ => &self.frequencies,
        }
    }

    /// Whether both have a menu of this name, with the same items or pool, frequencies, height of
    /// rows and input.
    pub fn has_same_menu(&self, other: &Self, name: &str) -> bool {
        let [own, others] = [self, other].map(|study| {
            let cell = study.cells().into_iter().find(|cell| cell.name() == name)?;
            let items = match cell {
                Cell::Fixed(menu) => vec![menu.items.clone()],
                Cell::Drawn { organisation, .. } => crate::plan::menus::pool(study, organisation),
            };
            Some((
                items,
                study.frequencies_in(cell),
                study.row_height,
                study.input,
            ))
        });
        own.is_some() && own == others
    }

    /// The names of the conditions among which people are divided.
    pub fn conditions(&self) -> Vec<String> {
        match (self.kind, self.design) {
            (Kind::Menu, Design::Between) => self.cells().into_iter().map(Cell::name).collect(),
            (Kind::Editing, Design::Between) if !self.editors.is_empty() => self
                .editors
                .iter()
                .map(|editor| editor.name.clone())
                .collect(),
            _ => vec!["all".into()],
        }
    }

    /// Every condition must fit, or assignment would depend on the device.
    pub fn needs(&self) -> Needs {
        let longest = self
            .cells()
            .into_iter()
            .map(Cell::length)
            .max()
            .unwrap_or(0);
        let (input, viewport) = match (self.kind, self.input) {
            (Kind::Editing, _) => (Admit::Mouse, [760.0, 400.0]),
            (Kind::Menu, input) => (
                input,
                [
                    280.0,
                    (MENU_TOP_PX + longest as f32 * self.row_height).max(340.0),
                ],
            ),
        };
        let input = match input {
            Admit::Any => None,
            Admit::Touch => Some(Input::Touch),
            Admit::Mouse => Some(Input::Mouse),
        };
        Needs {
            input,
            viewport,
            screens: self.screens.clone(),
        }
    }

    pub fn welcome(&self, revision: u32, unavailable: Option<Problem>) -> Welcome {
        Welcome {
            revision,
            kind: self.kind,
            title: self.title.clone(),
            consent: self.consent.clone(),
            keep_text: self.keep_text,
            needs: self.needs(),
            service: self.recruiter.service,
            no_consent: self.recruiter.no_consent(),
            wrong_device: self.recruiter.wrong_device(),
            unavailable,
        }
    }

    /// The definition as it may be published.
    pub fn without_secrets(&self) -> Self {
        Self {
            recruiter: Recruiter {
                service: self.recruiter.service,
                ..Recruiter::default()
            },
            ..self.clone()
        }
    }
}
