//! How participants arrive from a recruiting service, and how they go back.

use serde::{Deserialize, Serialize};
use tapsight_data::named_enum;

use crate::phrases::Phrase;

const MAX_ID_CHARACTERS: usize = 200;
/// A submission ID that is shorter than this could be guessed, so it cannot resume a session.
const MIN_SUBMISSION_CHARACTERS: usize = 8;
/// The prefix of the participant ID in a researcher's pilot link. The rest of the ID is signed, so
/// that the server can tell that it made the link.
pub const PILOT_PREFIX: &str = "pilot-";
const PROLIFIC_RETURN: &str = "https://app.prolific.com/submissions/complete?cc=";

named_enum! {
    /// The site that recruits the participants. `Link` means that the researcher hands out the
    /// link.
    #[derive(Default)]
    pub enum Service {
        #[default]
        Link = "link",
        Prolific = "prolific",
        Connect = "connect",
        Sona = "sona",
    }
}

/// The `[recruiter]` table of a study file. The completion code and address stay on the server
/// until a participant has completed the study.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Recruiter {
    pub service: Service,
    pub completion_code: Option<String>,
    /// In this address, `{participant}` stands for the participant's ID.
    pub completion_url: Option<String>,
    pub no_consent_code: Option<String>,
    pub no_consent_url: Option<String>,
    pub wrong_device_code: Option<String>,
    pub wrong_device_url: Option<String>,
}

/// The code and the return address that a person gets when they leave a study.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct Exit {
    pub code: Option<String>,
    pub url: Option<String>,
}

impl Recruiter {
    /// The exit for someone who completed the study. `own_code` is the session's own completion
    /// code, which is used if the study has no code from its recruiter.
    pub fn completion(&self, own_code: &str, participant: Option<&str>) -> Exit {
        let exit = self.exit(&self.completion_code, &self.completion_url);
        let fill =
            |url: String| url.replace("{participant}", &percent_encoded(participant.unwrap_or("")));
        Exit {
            code: exit.code.or(Some(own_code.into())),
            url: exit.url.map(fill),
        }
    }

    pub fn no_consent(&self) -> Exit {
        self.exit(&self.no_consent_code, &self.no_consent_url)
    }

    pub fn wrong_device(&self) -> Exit {
        self.exit(&self.wrong_device_code, &self.wrong_device_url)
    }

    fn exit(&self, code: &Option<String>, url: &Option<String>) -> Exit {
        // A stored study may have an empty code.
        let code = code.clone().filter(|code| !code.trim().is_empty());
        let prolific = code.as_ref().filter(|_| self.service == Service::Prolific);
        let url = url
            .clone()
            .or_else(|| Some(format!("{PROLIFIC_RETURN}{}", percent_encoded(prolific?))));
        Exit { code, url }
    }
}

impl Service {
    /// Advice for a person who came from this service and leaves without completing the study.
    pub fn advice(self) -> Phrase {
        match self {
            Self::Link => Phrase::AdviceLink,
            Self::Prolific => Phrase::AdviceProlific,
            Self::Connect => Phrase::AdviceConnect,
            Self::Sona => Phrase::AdviceSona,
        }
    }

    /// What to put after a study's link when giving it to the service.
    pub fn link_query(self) -> &'static str {
        match self {
            Self::Prolific => {
                "?PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%\
                 }}"
            }
            Self::Sona => "?survey_code=%SURVEY_CODE%",
            Self::Link | Self::Connect => "",
        }
    }
}

fn percent_encoded(text: &str) -> String {
    percent_encoding::utf8_percent_encode(text, percent_encoding::NON_ALPHANUMERIC).to_string()
}

/// Who the visitor is, according to their link. This is stored apart from their data.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct Identity {
    pub participant: Option<String>,
    /// The recruiter's unguessable ID for this one submission.
    pub submission: Option<String>,
}

impl Identity {
    /// Reads the IDs from a link. `parameter` returns the value of a query parameter, given its
    /// name.
    pub fn from_link(parameter: impl Fn(&str) -> Option<String>) -> Self {
        let first = |names: &[&str]| {
            names
                .iter()
                .find_map(|name| parameter(name))
                .map(|id| id.trim().to_string())
        };
        Self {
            participant: first(&[
                "PROLIFIC_PID",
                "participantId",
                "survey_code",
                "participant",
            ]),
            submission: first(&["SESSION_ID", "assignmentId"]),
        }
    }

    pub fn claims_to_pilot(&self) -> bool {
        self.participant
            .as_ref()
            .is_some_and(|id| id.starts_with(PILOT_PREFIX))
    }

    /// Whether the ID has the form that the server gives to pilots, `pilot-<8 digits>-<signature>`.
    pub fn has_pilots_form(&self) -> bool {
        let parts = self
            .participant
            .as_ref()
            .and_then(|id| id.strip_prefix(PILOT_PREFIX)?.split_once('-'));
        parts.is_some_and(|(name, signature)| name.len() == 8 && signature.len() >= 16)
    }

    /// Whether the link has every ID that the service gives, and none that is only a placeholder.
    pub fn is_usable(&self, service: Service) -> bool {
        let unusable = |id: &String| {
            let placeholder = id.contains(['{', '}', '%', '$', '[', ']']);
            id.is_empty()
                || placeholder
                || id.chars().count() > MAX_ID_CHARACTERS
                || id.contains(char::is_control)
        };
        let missing = service != Service::Link && self.participant.is_none();
        !missing
            && !self
                .participant
                .iter()
                .chain(&self.submission)
                .any(unusable)
    }

    /// Whether this visitor, who has the same participant ID as a session's `owner`, has proved to
    /// be that person by also having their submission ID.
    pub fn may_resume(&self, owner: &Self) -> bool {
        self.submission == owner.submission
            && self
                .submission
                .as_ref()
                .is_some_and(|id| id.len() >= MIN_SUBMISSION_CHARACTERS)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn identity(participant: &str, submission: Option<&str>) -> Identity {
        Identity {
            participant: Some(participant.into()),
            submission: submission.map(String::from),
        }
    }

    #[test]
    fn an_empty_id_or_a_placeholder_is_nobody() {
        for id in ["", "{{%PROLIFIC_PID%}}", "%SURVEY_CODE%", "${e://Field/id}"] {
            assert!(!identity(id, None).is_usable(Service::Link), "{id}");
        }
        assert!(Identity::default().is_usable(Service::Link));
        assert!(!Identity::default().is_usable(Service::Prolific));
    }

    #[test]
    fn only_a_submission_id_takes_over_a_session() {
        assert!(!identity("P01", None).may_resume(&identity("P01", None)));
        assert!(!identity("P01", Some("1")).may_resume(&identity("P01", Some("1"))));
        assert!(!identity("a", Some("5f3a9c01")).may_resume(&identity("a", Some("5f3a9c02"))));
        assert!(identity("a", Some("5f3a9c01")).may_resume(&identity("a", Some("5f3a9c01"))));
    }

    #[test]
    fn an_id_stays_text_in_a_return_address() {
        let completion_url = Some("https://s.example/credit?t=T&survey_code={participant}".into());
        let exit = Recruiter {
            service: Service::Sona,
            completion_url,
            ..Recruiter::default()
        }
        .completion("C", Some("1&t=x"));
        assert_eq!(
            exit.url.unwrap(),
            "https://s.example/credit?t=T&survey_code=1%26t%3Dx"
        );
    }

    #[test]
    fn a_prolific_code_brings_its_return_address() {
        let prolific = Recruiter {
            service: Service::Prolific,
            no_consent_code: Some("NO1".into()),
            ..Recruiter::default()
        };
        assert_eq!(
            prolific.no_consent().url.unwrap(),
            "https://app.prolific.com/submissions/complete?cc=NO1"
        );
        assert_eq!(prolific.wrong_device(), Exit::default());
    }
}
