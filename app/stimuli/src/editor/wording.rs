//! What each application calls its parts.

use icondata_lu as lu;
use tapsight_synthesis::layout::Application;

use crate::IconData;

/// A one-line field: its label and its placeholder.
pub type Line = (&'static str, &'static str);

pub struct Settings {
    pub icon: IconData,
    pub label: &'static str,
    pub choices: &'static [&'static str],
    /// The control below the drop-down. It is a one-line field or, if its placeholder is empty, a
    /// switch.
    pub second: (IconData, Line),
}

pub struct Wording {
    /// The name of this type of application, as the studio shows it to designers.
    pub name: &'static str,
    /// The made-up product name in the editor's title bar.
    pub product: &'static str,
    pub page: &'static str,
    pub icon: IconData,
    /// The two lines of the title group, G1. A line without a placeholder shows rating stars, as in
    /// a review.
    pub title: [Line; 2],
    pub placeholder: &'static str,
    /// The most characters that can be posted, if the application has a limit.
    pub limit: Option<usize>,
    pub settings: Option<Settings>,
    pub finish: &'static str,
    pub profile: &'static str,
}

const NO_TITLE: [Line; 2] = [("", ""); 2];

pub fn of(application: Application) -> &'static Wording {
    &ALL[application as usize]
}

/// Each application's wording, in the order of the variants of [`Application`].
static ALL: [Wording; Application::ALL.len()] = [
    Wording {
        name: "Email",
        product: "Mail",
        page: "New message",
        icon: lu::LuMail,
        title: [("To", "Recipients"), ("Subject", "What is it about?")],
        placeholder: "Write your message",
        limit: None,
        settings: None,
        finish: "Send",
        profile: "",
    },
    Wording {
        name: "Blog",
        product: "Journal",
        page: "New post",
        icon: lu::LuPenLine,
        title: [
            ("Title", "Give your post a title"),
            ("Summary", "One line for the front page"),
        ],
        placeholder: "Tell your story",
        limit: None,
        settings: Some(Settings {
            icon: lu::LuGlobe,
            label: "Privacy",
            choices: &["Public", "Subscribers", "Only me"],
            second: (lu::LuTag, ("Tags", "Add tags")),
        }),
        finish: "Publish",
        profile: "Author of this journal",
    },
    Wording {
        name: "Photo comment",
        product: "Photos",
        page: "Add a comment",
        icon: lu::LuCamera,
        title: NO_TITLE,
        placeholder: "Say something about this photo",
        limit: None,
        settings: None,
        finish: "Comment",
        profile: "Commenting as yourself",
    },
    Wording {
        name: "Status update",
        product: "Friends",
        page: "Update your status",
        icon: lu::LuUsers,
        title: NO_TITLE,
        placeholder: "What would you like your friends to know?",
        limit: None,
        settings: None,
        finish: "Post",
        profile: "Posting to your timeline",
    },
    Wording {
        name: "Share content",
        product: "Scrapbook",
        page: "Share a link",
        icon: lu::LuShare2,
        title: [
            ("Link", "Type or paste an address"),
            ("Title", "Name what you are sharing"),
        ],
        placeholder: "Add a description",
        limit: None,
        settings: None,
        finish: "Share",
        profile: "Sharing with followers",
    },
    Wording {
        name: "Short message",
        product: "Chatter",
        page: "New message",
        icon: lu::LuMessageCircle,
        title: NO_TITLE,
        placeholder: "What is going on?",
        limit: Some(280),
        settings: Some(Settings {
            icon: lu::LuGlobe,
            label: "Audience",
            choices: &["Everyone", "Followers", "Close friends"],
            second: (lu::LuMapPin, ("Add location", "")),
        }),
        finish: "Post",
        profile: "",
    },
    Wording {
        name: "Product review",
        product: "Shop",
        page: "Review: wireless headphones",
        icon: lu::LuShoppingBag,
        title: [("Rating", ""), ("Headline", "Sum up your review")],
        placeholder: "What did you like or dislike? How do you use them?",
        limit: None,
        settings: None,
        finish: "Submit review",
        profile: "",
    },
    Wording {
        name: "Documentation",
        product: "Code",
        page: "Create a file",
        icon: lu::LuBookOpen,
        title: [
            ("File", "README.md"),
            ("Summary", "What does this file explain?"),
        ],
        placeholder: "Describe your project",
        limit: None,
        settings: Some(Settings {
            icon: lu::LuGitBranch,
            label: "Branch",
            choices: &["main", "develop", "A new branch"],
            second: (lu::LuEye, ("Request a review", "")),
        }),
        finish: "Commit file",
        profile: "Committing as maintainer",
    },
];
