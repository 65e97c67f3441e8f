//! What a researcher should know of a study before it runs: how long it takes, and whom it turns away.

use tapsight_data::menu::Input;

use super::definition::Definition;
use super::device::Device;
use super::order::Order;
use super::pace::seconds_to_read;
use super::plan::{SharedStep, Step};
use super::settings::Design;
use crate::kinds::rules;
use crate::phrases::{Phrase, Section};

// These paces are our own assumptions.
const SECONDS_TO_CHOOSE: f64 = 3.0;
const SECONDS_TO_TYPE: f64 = 20.0;

/// Common phones: the name, the screen in CSS px, and about the height that the browser leaves to a page.
const PHONES: [(&str, [f32; 2], f32); 7] = [
    ("iPhone SE of 2016", [320.0, 568.0], 454.0),
    ("iPhone 8 and later SE", [375.0, 667.0], 548.0),
    ("small Android phones", [360.0, 640.0], 560.0),
    ("iPhone 13 mini", [375.0, 812.0], 629.0),
    ("iPhone 14", [390.0, 844.0], 664.0),
    ("iPhone 15 Pro Max", [430.0, 932.0], 739.0),
    ("Pixel 7", [412.0, 915.0], 780.0),
];

impl Definition {
    /// An estimate of the minutes that one person needs, in the shortest and the longest condition.
    pub fn minutes(&self) -> [f64; 2] {
        let minutes_in = |condition: &String| {
            let plan = self.plan(condition, 1);
            let seconds = |step: &Step| match step {
                Step::Shared(shared) => self.seconds_for(shared),
                own => rules::usual_seconds(&plan.own, own),
            };
            (seconds_to_read(&self.shared.consent) + plan.steps.iter().map(seconds).sum::<f64>())
                / 60.0
        };
        let minutes = Vec::from_iter(self.conditions().iter().map(minutes_in));
        [f64::min, f64::max].map(|extreme| minutes.iter().copied().reduce(extreme).unwrap_or(0.0))
    }

    fn seconds_for(&self, step: &SharedStep) -> f64 {
        match step {
            SharedStep::Questions(questions) | SharedStep::ConditionQuestions(_, questions) => {
                let mut seconds = 0.0;
                for question in questions {
                    let is_free_text = question.choices.is_empty() && question.number.is_none();
                    seconds += seconds_to_read(&question.text);
                    seconds += if is_free_text {
                        SECONDS_TO_TYPE
                    } else {
                        SECONDS_TO_CHOOSE
                    };
                }
                seconds
            }
            SharedStep::Instructions(_) | SharedStep::FormattedInstructions(_) => {
                seconds_to_read(&self.shared.instructions)
            }
            SharedStep::Break { text, seconds, .. } => {
                seconds_to_read(text).max(f64::from(*seconds))
            }
        }
    }

    /// Things that the researcher may not intend, each in a sentence or two.
    pub fn warnings(&self) -> Vec<String> {
        [
            self.phones_turned_away(),
            self.uneven_square(),
            self.phrases_in_english(),
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    fn phones_turned_away(&self) -> Option<String> {
        let needs = self.needs();
        let is_refused = |&(_, screen, visible_height): &(&str, [f32; 2], f32)| {
            let phone = Device {
                screen,
                viewport: [screen[0], visible_height],
                pixel_ratio: 1.0,
                touch: true,
                timer_step_ms: 0.0,
                frame_rate_hz: None,
            };
            needs.refusal(&phone, |_| String::new()).is_some()
        };
        let names = Vec::from_iter(PHONES.into_iter().filter(is_refused).map(|(name, ..)| name));
        let [width, height] = needs.viewport;
        let screens = if needs.screens.is_empty() {
            ""
        } else {
            ", on one of the listed screens"
        };
        (needs.input != Some(Input::Mouse) && !names.is_empty()).then(|| {
            format!("The study needs a visible area of {width:.0} × {height:.0} px{screens}. It will not fit on these phones: {}.", names.join(", "))
        })
    }

    fn uneven_square(&self) -> Option<String> {
        let is_latin = self.shared.design == Design::Within && self.shared.order == Order::Latin;
        let target = self.shared.target.filter(|_| is_latin)? as usize;
        let rows = self.square().len();
        (rows > 0 && !target.is_multiple_of(rows)).then(|| {
            let even = target.next_multiple_of(rows);
            format!("The Latin square has {rows} orders, so {target} people cannot fill it evenly. {even} would.")
        })
    }

    fn phrases_in_english(&self) -> Option<String> {
        let shown = [Section::Page, self.kind().profile().phrases];
        let is_english = |phrase: &Phrase| {
            shown.contains(&phrase.section()) && !self.shared.texts.contains_key(phrase.name())
        };
        let count = Phrase::ALL.into_iter().filter(is_english).count();
        (!self.shared.phrases().is_shipped() && count > 0)
            .then(|| format!("The pages have phrases that are still in English ({count}). `tapsight study texts` lists every phrase."))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn study(rest: &str) -> Definition {
        Definition::read(&format!("name = 's'\nkind = 'menu'\n{rest}")).unwrap()
    }

    #[test]
    fn a_warning_names_the_phones_that_are_too_small() {
        assert_eq!(study("lengths = [8]").warnings(), [""; 0]);
        assert_eq!(study("lengths = [30]\ninput = 'mouse'").warnings(), [""; 0]);
        let warning = study("lengths = [8]\nrow_height = [32, 70]")
            .warnings()
            .concat();
        assert!(
            warning.contains("small Android") && !warning.contains("iPhone 14"),
            "{warning}"
        );
    }

    #[test]
    fn a_target_that_leaves_the_square_uneven_gets_a_better_one() {
        let warning = study("lengths = [4, 6, 8]\ndesign = 'within'\ntarget = 20")
            .warnings()
            .concat();
        assert!(
            warning.contains("6 orders") && warning.ends_with("24 would."),
            "{warning}"
        );
    }

    #[test]
    fn doing_every_condition_takes_longer_than_the_longest() {
        let [shortest, longest] = study("").minutes();
        assert!(
            3.0 < shortest && shortest < longest && longest < 15.0,
            "{shortest} {longest}"
        );
        assert!(study("design = 'within'").minutes()[0] > longest);
    }
}
