//! Checks the settings that every study has. Each kind checks its own settings with the same helpers.

mod language;
mod questions;
mod values;

pub use self::values::{Fault, choice, condition_name, distinct, require, study_name, within};
use super::recruiter::Service;
use super::settings::SharedSettings;

impl SharedSettings {
    pub(super) fn check(&self) -> Result<(), Fault> {
        language::check(self)?;
        for (key, text) in [
            ("title", &self.title),
            ("consent", &self.consent),
            ("instructions", &self.instructions),
        ] {
            require(!text.trim().is_empty(), key, "is empty")?;
        }
        within("target", self.target.unwrap_or(1), 1..=100_000)?;
        within("slot_minutes", self.slot_minutes, 0.01..=43_200.0)?;
        for (index, screen) in self.screens.iter().enumerate() {
            screen.iter().try_for_each(|&side| {
                within(format_args!("screens.{index}"), side, 200.0..=8192.0)
            })?;
        }
        questions::check(self)?;
        self.check_recruiter()
    }

    fn check_recruiter(&self) -> Result<(), Fault> {
        let recruiter = &self.recruiter;
        let code = &recruiter.completion_code;
        let url = &recruiter.completion_url;
        for (key, url) in [
            ("completion_url", url),
            ("no_consent_url", &recruiter.no_consent_url),
            ("wrong_device_url", &recruiter.wrong_device_url),
        ] {
            let is_web_address = url
                .as_ref()
                .is_none_or(|url| url.starts_with("https://") || url.starts_with("http://"));
            require(
                is_web_address,
                format_args!("recruiter.{key}"),
                "expected an address that starts with https://",
            )?;
        }
        for (key, code) in [
            ("completion_code", code),
            ("no_consent_code", &recruiter.no_consent_code),
            ("wrong_device_code", &recruiter.wrong_device_code),
        ] {
            let is_given = code.as_ref().is_none_or(|code| !code.trim().is_empty());
            require(
                is_given,
                format_args!("recruiter.{key}"),
                "is empty; put in the code, or remove the line",
            )?;
        }
        for (key, exit) in [
            ("no_consent", recruiter.no_consent()),
            ("wrong_device", recruiter.wrong_device()),
        ] {
            let reveals_completion =
                (code.is_some() && exit.code == *code) || (url.is_some() && exit.url == *url);
            require(
                !reveals_completion,
                format_args!("recruiter.{key}_code"),
                "anyone can see this exit, so it must differ from completion",
            )?;
        }
        match recruiter.service {
            Service::Link => Ok(()),
            Service::Prolific => require(
                code.is_some(),
                "recruiter.completion_code",
                "Prolific needs the study's code",
            ),
            Service::Connect => require(
                code.is_some() || url.is_some(),
                "recruiter.completion_url",
                "Connect needs this or completion_code",
            ),
            Service::Sona => require(
                url.as_ref()
                    .is_some_and(|url| url.contains("{participant}")),
                "recruiter.completion_url",
                "SONA needs the study's credit address, ending in survey_code={participant}",
            ),
        }
    }
}
