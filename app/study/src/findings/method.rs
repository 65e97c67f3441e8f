//! The method paragraph of a report, made from the study's definition and its sessions.

use tapsight_data::sequence::LAPSE_RULE;

use super::differences::Difference;
use super::sample::Sample;
use crate::session::definition::Definition;
use crate::session::digest::DigestedSession;
use crate::session::flags::Flag;
use crate::session::history::Status;
use crate::session::order::Order;
use crate::session::question::{Preset, Question};
use crate::session::settings::Design;
use crate::words::{counted, listed, people};

pub(super) fn describe(sample: &Sample, differences: &[Difference]) -> String {
    let study = sample.definition();
    let parts = [
        origin(sample),
        design(study),
        study.own.get().procedure(),
        questionnaires(study),
        participants(sample),
        study.kind().profile().timing.into(),
        lapses(sample),
        analysis(differences),
    ];
    Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join(" ")
}

/// Says which sessions are not people's, and which revision is described.
fn origin(sample: &Sample) -> String {
    let mut sentences = Vec::new();
    let simulated = sample.count(|person| person.session.facts.simulated);
    let pilots = sample.count(|person| person.session.facts.pilot);
    if simulated + pilots > 0 {
        sentences.push(format!(
            "The sessions include {simulated} that a program simulated and {}, which are not participants' data.",
            counted(pilots, "pilot", "pilots")
        ));
    }
    let revisions = sample.revisions_used();
    if let Some(latest) = revisions.last().filter(|_| revisions.len() > 1) {
        sentences.push(format!("The sessions ran under {} revisions of the study, and this describes revision {latest}.", revisions.len()));
    }
    sentences.push(format!(
        "The study ran in the browser with Tapsight, in the language “{}”.",
        sample.definition().shared.language
    ));
    sentences.join(" ")
}

fn design(study: &Definition) -> String {
    let names = study.own.get().stimulus_names();
    if names.len() < 2 {
        return "It had one condition.".into();
    }
    let conditions = format!(
        "{} conditions, {}",
        names.len(),
        listed(names.iter().map(|name| format!("“{name}”")), "and")
    );
    if study.shared.design == Design::Between {
        return format!(
            "It had a between-subjects design with {conditions}. Each person was assigned at random to one of those with the fewest people so far."
        );
    }
    let order = match study.shared.order {
        Order::Latin => format!("counterbalanced by a balanced Latin square of {} rows, and a drop-out's row was given out again", study.square().len()),
        Order::Random => "random for each person".into(),
        Order::Fixed => "the same for everyone, so the differences also hold the effects of practice and fatigue".into(),
    };
    format!("It had a within-subjects design with {conditions}. Their order was {order}.")
}

fn questionnaires(study: &Definition) -> String {
    let moments = ["at the start", "after each condition", "at the end"];
    let mut asked = Vec::new();
    for ((_, questions), moment) in study.shared.question_lists().into_iter().zip(moments) {
        let preset_name = |question: &Question| match question.preset? {
            Preset::NasaTlx => {
                Some("the raw NASA-TLX (six scales from 0 to 100, averaged)".to_string())
            }
            Preset::Ease => Some("the Single Ease Question (1 to 7)".to_string()),
        };
        let mut parts = Vec::from_iter(questions.iter().filter_map(preset_name));
        let others = questions.len() - parts.len();
        parts.extend((others > 0).then(|| counted(others, "question", "questions")));
        if !parts.is_empty() {
            asked.push(format!("{} {moment}", listed(parts, "and")));
        }
    }
    if asked.is_empty() {
        return String::new();
    }
    format!("People were asked {}.", asked.join("; "))
}

fn participants(sample: &Sample) -> String {
    let count = |is_counted: fn(&DigestedSession) -> bool| {
        sample
            .sessions
            .iter()
            .filter(|session| is_counted(session))
            .count()
    };
    let withdrew = count(|session| session.status == Status::Withdrawn);
    let kept = count(|session| session.is_kept());
    let excluded = sample.sessions.len() - withdrew - kept;
    let without_data = kept - sample.people.len();
    let unfinished = sample.count(|person| person.session.status != Status::Complete);
    let touch = sample.count(|person| person.digest.used_touch_screen);
    let mut text = format!(
        "Of {} who began, {withdrew} withdrew, the researcher excluded {excluded}, and {without_data} left no data. \
         The results rest on the other {}, including {unfinished} who did not finish; {touch} used a touch screen and {} a mouse.",
        people(sample.sessions.len()),
        sample.people.len(),
        sample.people.len() - touch,
    );
    let lists = sample.definition().shared.question_lists();
    if lists
        .iter()
        .flat_map(|(_, questions)| *questions)
        .any(|question| question.expect.is_some())
    {
        let failed = sample.count(|person| {
            person
                .digest
                .summary
                .flags
                .iter()
                .any(|(flag, _)| *flag == Flag::FailedCheck)
        });
        text += &format!(" They include {failed} who failed an attention check.");
    }
    text
}

fn lapses(sample: &Sample) -> String {
    if !sample.definition().kind().profile().has_errors {
        return String::new();
    }
    let lapses = sample
        .people
        .iter()
        .map(|person| person.digest.lapses)
        .sum();
    format!(
        "A trial is a lapse if it took {LAPSE_RULE}, and this rule left out {}.",
        counted(lapses, "trial", "trials")
    )
}

fn analysis(differences: &[Difference]) -> String {
    let mut text = String::from("Means are over people, with 95% intervals from Student's t.");
    if differences.iter().any(|difference| difference.paired) {
        text += " Conditions that the same people did are compared by the paired t test, among those who have both.";
    }
    if differences.iter().any(|difference| !difference.paired) {
        text += " Conditions that different people did are compared by Welch's t test.";
    }
    if differences.len() > 1 {
        text += " The intervals are not adjusted for multiple comparisons, and the p values of the times are adjusted by Holm's method.";
    }
    text
}
