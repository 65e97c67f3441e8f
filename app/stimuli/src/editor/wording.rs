//! What each application calls its parts. The log and the drafts know a part by its English name, so
//! that they read the same in every language.

use icondata_lu as lu;
use tapsight_study::phrases::Phrase;
use tapsight_synthesis::layout::Application;

use crate::IconData;

/// A one-line field: its label and its placeholder.
pub type Line = (Phrase, Option<Phrase>);

pub struct Settings {
    pub icon: IconData,
    pub label: Phrase,
    pub choices: &'static [Phrase],
    /// The control below the drop-down. It is a one-line field or, if it has no placeholder, a
    /// switch.
    pub second: (IconData, Line),
}

pub struct Wording {
    /// The name of this type of application, as the studio shows it to designers.
    pub name: &'static str,
    /// The made-up product name in the editor's title bar.
    pub product: Phrase,
    pub page: Phrase,
    pub icon: IconData,
    /// The two lines of the title group, G1. A line without a placeholder shows rating stars, as in
    /// a review.
    pub title: Option<[Line; 2]>,
    pub placeholder: Phrase,
    /// The most characters that can be posted, if the application has a limit.
    pub limit: Option<usize>,
    pub settings: Option<Settings>,
    pub finish: Phrase,
    pub profile: Option<Phrase>,
}

pub fn of(application: Application) -> &'static Wording {
    &ALL[application as usize]
}

/// Each application's wording, in the order of the variants of [`Application`].
static ALL: [Wording; Application::ALL.len()] = [
    Wording {
        name: "Email",
        product: Phrase::EmailProduct,
        page: Phrase::EmailPage,
        icon: lu::LuMail,
        title: Some([
            (Phrase::EmailTo, Some(Phrase::EmailToHint)),
            (Phrase::EmailSubject, Some(Phrase::EmailSubjectHint)),
        ]),
        placeholder: Phrase::EmailTextHint,
        limit: None,
        settings: None,
        finish: Phrase::EmailFinish,
        profile: None,
    },
    Wording {
        name: "Blog",
        product: Phrase::BlogProduct,
        page: Phrase::BlogPage,
        icon: lu::LuPenLine,
        title: Some([
            (Phrase::BlogTitle, Some(Phrase::BlogTitleHint)),
            (Phrase::BlogSummary, Some(Phrase::BlogSummaryHint)),
        ]),
        placeholder: Phrase::BlogTextHint,
        limit: None,
        settings: Some(Settings {
            icon: lu::LuGlobe,
            label: Phrase::BlogPrivacy,
            choices: &[
                Phrase::BlogPublic,
                Phrase::BlogSubscribers,
                Phrase::BlogOnlyMe,
            ],
            second: (lu::LuTag, (Phrase::BlogTags, Some(Phrase::BlogTagsHint))),
        }),
        finish: Phrase::BlogFinish,
        profile: Some(Phrase::BlogProfile),
    },
    Wording {
        name: "Photo comment",
        product: Phrase::CommentProduct,
        page: Phrase::CommentPage,
        icon: lu::LuCamera,
        title: None,
        placeholder: Phrase::CommentTextHint,
        limit: None,
        settings: None,
        finish: Phrase::CommentFinish,
        profile: Some(Phrase::CommentProfile),
    },
    Wording {
        name: "Status update",
        product: Phrase::StatusProduct,
        page: Phrase::StatusPage,
        icon: lu::LuUsers,
        title: None,
        placeholder: Phrase::StatusTextHint,
        limit: None,
        settings: None,
        finish: Phrase::StatusFinish,
        profile: Some(Phrase::StatusProfile),
    },
    Wording {
        name: "Share content",
        product: Phrase::ShareProduct,
        page: Phrase::SharePage,
        icon: lu::LuShare2,
        title: Some([
            (Phrase::ShareLink, Some(Phrase::ShareLinkHint)),
            (Phrase::ShareTitle, Some(Phrase::ShareTitleHint)),
        ]),
        placeholder: Phrase::ShareTextHint,
        limit: None,
        settings: None,
        finish: Phrase::ShareFinish,
        profile: Some(Phrase::ShareProfile),
    },
    Wording {
        name: "Short message",
        product: Phrase::MessageProduct,
        page: Phrase::MessagePage,
        icon: lu::LuMessageCircle,
        title: None,
        placeholder: Phrase::MessageTextHint,
        limit: Some(280),
        settings: Some(Settings {
            icon: lu::LuGlobe,
            label: Phrase::MessageAudience,
            choices: &[
                Phrase::MessageEveryone,
                Phrase::MessageFollowers,
                Phrase::MessageCloseFriends,
            ],
            second: (lu::LuMapPin, (Phrase::MessageAddLocation, None)),
        }),
        finish: Phrase::MessageFinish,
        profile: None,
    },
    Wording {
        name: "Product review",
        product: Phrase::ReviewProduct,
        page: Phrase::ReviewPage,
        icon: lu::LuShoppingBag,
        title: Some([
            (Phrase::ReviewRating, None),
            (Phrase::ReviewHeadline, Some(Phrase::ReviewHeadlineHint)),
        ]),
        placeholder: Phrase::ReviewTextHint,
        limit: None,
        settings: None,
        finish: Phrase::ReviewFinish,
        profile: None,
    },
    Wording {
        name: "Documentation",
        product: Phrase::DocsProduct,
        page: Phrase::DocsPage,
        icon: lu::LuBookOpen,
        title: Some([
            (Phrase::DocsFile, Some(Phrase::DocsFileHint)),
            (Phrase::DocsSummary, Some(Phrase::DocsSummaryHint)),
        ]),
        placeholder: Phrase::DocsTextHint,
        limit: None,
        settings: Some(Settings {
            icon: lu::LuGitBranch,
            label: Phrase::DocsBranch,
            choices: &[Phrase::DocsMain, Phrase::DocsDevelop, Phrase::DocsNewBranch],
            second: (lu::LuEye, (Phrase::DocsRequestReview, None)),
        }),
        finish: Phrase::DocsFinish,
        profile: Some(Phrase::DocsProfile),
    },
];
