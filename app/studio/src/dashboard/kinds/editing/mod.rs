//! The dashboard's views of an editing study.

pub mod figures;
pub mod form;
pub mod preview;
pub mod replay;

use tapsight_study::kinds::Kind;
use tapsight_study::kinds::editing::settings::EditingSettings;

use crate::dashboard::studies::template::Template;

pub fn template() -> Template {
    let EditingSettings {
        rounds,
        tasks_per_round,
        calibration,
        ..
    } = EditingSettings::default();
    Template {
        kind: Kind::Editing,
        label: "The paper's editing study",
        action: "editing-preset",
        usual_keys: format!(
            "rounds = {rounds}\ntasks_per_round = {tasks_per_round:?}\ncalibration = {calibration}"
        ),
    }
}
