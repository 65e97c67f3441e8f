//! Shows each screen of a study as a participant will see it, and how long the study takes.

use std::rc::Rc;

use icondata_lu as lu;
use leptos::prelude::*;
use tapsight_stimuli::cards::{self, formatted, paragraph, prose};
use tapsight_stimuli::phrases::phrase;
use tapsight_stimuli::{changing, questionnaire};
use tapsight_study::api::participant::Welcome;
use tapsight_study::phrases::Phrase;
use tapsight_study::session::asking::PlannedQuestion;
use tapsight_study::session::definition::Definition;
use tapsight_study::session::plan::{SharedStep, Step};

use super::preview_screen::{COMPUTER_PX, PreviewScreen, card, text_card, window_px};
use crate::dashboard::kinds;
use crate::language;
use crate::ui::controls::{button, caution, help, select};
use crate::ui::screen::Frame;

fn questions(name: String, questions: Vec<PlannedQuestion>) -> PreviewScreen {
    PreviewScreen::new(name, move || {
        let entries = RwSignal::new(vec![Vec::new(); questions.len()]);
        let body = questionnaire::questionnaire(&questions, entries, |_, _| ());
        card("questions", questionnaire::title(&questions), body)
    })
}

fn shared_screen(step: SharedStep, is_first: bool) -> PreviewScreen {
    let instructions = |text| {
        text_card(
            "instructions",
            phrase(Phrase::InstructionsTitle),
            text,
            Phrase::Begin,
        )
    };
    match step {
        SharedStep::Questions(asked) if is_first => {
            questions("Questions at the start".into(), asked)
        }
        SharedStep::Questions(asked) => questions("Questions at the end".into(), asked),
        SharedStep::ConditionQuestions(_, asked) => {
            questions("Questions after a condition".into(), asked)
        }
        SharedStep::Instructions(text) => {
            PreviewScreen::new("Instructions", move || instructions(prose(&text)))
        }
        SharedStep::FormattedInstructions(html) => {
            PreviewScreen::new("Instructions", move || instructions(formatted(&html)))
        }
        SharedStep::Break { title, text, .. } => {
            let name = format!("Pause: {}", text.lines().next().unwrap_or(&title));
            PreviewScreen::new(name, move || {
                text_card("break", title.clone(), prose(&text), Phrase::Continue)
            })
        }
    }
}

/// The different screens of one person in a condition, in the order in which they first come.
fn screens(study: &Definition, condition: &str) -> Vec<PreviewScreen> {
    let welcome = Welcome::new(study, 0, None);
    let consent = move || {
        card(
            "consent",
            welcome.title.clone(),
            cards::consent(&welcome, |_| (), |_| ()),
        )
    };
    let mut screens = vec![PreviewScreen::new("Consent", consent)];
    let plan = Rc::new(study.plan(condition, 0));
    for (number, step) in plan.steps.iter().enumerate() {
        let of_step = match step {
            Step::Shared(shared) => vec![shared_screen(shared.clone(), number == 0)],
            _ => kinds::preview(&plan, number),
        };
        for screen in of_step {
            if screens.iter().all(|earlier| earlier.name != screen.name) {
                screens.push(screen);
            }
        }
    }
    screens.push(PreviewScreen::new("The end", || {
        card(
            "done",
            phrase(Phrase::FinishedTitle),
            paragraph(Phrase::Finished),
        )
    }));
    screens
}

fn duration(study: &Definition) -> String {
    let [shortest, longest] = study.minutes().map(|minutes| minutes.ceil() as usize);
    let minutes = match (shortest, longest) {
        (_, 1) => "1 minute".into(),
        _ if shortest == longest => format!("{longest} minutes"),
        _ => format!("{shortest} to {longest} minutes, depending on the condition"),
    };
    format!(
        "It takes about {minutes}. That is an estimate, so time a pilot before you set the pay."
    )
}

/// `study` is the latest version of the study that had no error.
pub fn view(study: Memo<Option<Definition>>) -> AnyView {
    on_cleanup(language::use_english);
    let as_choices =
        |names: Vec<String>| Vec::from_iter(names.into_iter().map(|name| (name.clone(), name)));
    let conditions = Memo::new(move |_| {
        study
            .read()
            .as_ref()
            .map(Definition::conditions)
            .unwrap_or_default()
    });
    let wanted_condition = RwSignal::new(String::new());
    let condition =
        Memo::new(move |_| offered_or_first(wanted_condition.get(), &conditions.read()));
    let all_screens = move || {
        study
            .read()
            .as_ref()
            .map(|study| screens(study, &condition.read()))
            .unwrap_or_default()
    };
    let names =
        Memo::new(move |_| Vec::from_iter(all_screens().into_iter().map(|screen| screen.name)));
    let wanted_name = RwSignal::new(String::new());
    let name = Memo::new(move |_| offered_or_first(wanted_name.get(), &names.read()));

    let neighbour = move |offset: isize| {
        let names = names.read();
        let index = names.iter().position(|other| *other == *name.read())?;
        names.get(index.checked_add_signed(offset)?).cloned()
    };
    let step = move |action, label, icon, offset| {
        let go = move || {
            untrack(|| neighbour(offset))
                .into_iter()
                .for_each(|name| wanted_name.set(name))
        };
        button(action, label)
            .icon(icon)
            .class("button bare")
            .disabled(move || neighbour(offset).is_none())
            .does(go)
    };
    let choose_screen = move || {
        select(
            "Screen",
            "preview-screen",
            as_choices(names.get()),
            name.into(),
            move |name| wanted_name.set(name),
        )
    };
    let choose_condition = move || {
        let list = || {
            select(
                "Condition",
                "preview-condition",
                as_choices(conditions.get()),
                condition.into(),
                move |name| wanted_condition.set(name),
            )
        };
        (conditions.read().len() > 1).then(list).into_any()
    };

    let size = Memo::new(move |_| {
        study
            .read()
            .as_ref()
            .map_or(COMPUTER_PX, |study| window_px(&study.needs()))
    });
    let screen = move || {
        let shown = all_screens()
            .into_iter()
            .find(|screen| screen.name == *name.read());
        study
            .read()
            .iter()
            .for_each(|study| language::use_language(study.shared.phrases()));
        untrack(|| shown.map(|screen| (screen.view)()).into_any())
    };
    let language = move || {
        study
            .read()
            .as_ref()
            .map(|study| study.shared.language.clone())
    };
    let direction = move || {
        study
            .read()
            .as_ref()
            .map(|study| study.shared.phrases().direction())
    };
    let page = view! {
        <div class="participant-page" lang=language dir=direction data-preview>
            {changing(screen)}
        </div>
    };
    let outlook = move || {
        let study = study.get()?;
        let warnings = study.warnings().into_iter().map(caution).collect_view();
        Some(view! {
            <div data-duration>{help(duration(&study))}</div>
            {warnings}
        })
    };
    view! {
        <section class="panel stack preview">
            <h2>"Preview"</h2>
            <div class="control inline">
                {step("previous-screen", "Previous screen", lu::LuChevronLeft, -1)}
                {changing(choose_screen)} {changing(choose_condition)}
                {step("next-screen", "Next screen", lu::LuChevronRight, 1)}
            </div>
            {Frame::new(size.into()).view(page.into_any(), ().into_any())}
            {outlook}
        </section>
    }
    .into_any()
}

fn offered_or_first(wanted: String, offered: &[String]) -> String {
    if offered.contains(&wanted) {
        wanted
    } else {
        offered.first().cloned().unwrap_or_default()
    }
}
