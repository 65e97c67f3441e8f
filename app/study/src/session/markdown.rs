//! Turns a researcher's Markdown into HTML that is safe to put into a participant's page. Only the
//! tags written in this file can come out, and everything else is shown as text.

use html_escape::{encode_double_quoted_attribute, encode_text};
use pulldown_cmark::{Event, HeadingLevel, Parser, Tag};

const LINK_SCHEMES: [&str; 3] = ["http://", "https://", "mailto:"];

/// Removes the indentation that all lines share, which Markdown would take for code.
fn without_indentation(text: &str) -> String {
    let indentation = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let filled_lines = text.lines().filter(|line| !line.trim().is_empty());
    let shared = filled_lines.map(indentation).min().unwrap_or(0);
    Vec::from_iter(text.lines().map(|line| line.get(shared..).unwrap_or(""))).join("\n")
}

fn element(name: &str, attributes: &str) -> [String; 2] {
    [format!("<{name}{attributes}>"), format!("</{name}>")]
}

/// The HTML that opens and closes a tag. `follows_letter` says whether it begins inside a word.
fn ends_of(tag: Tag, follows_letter: bool) -> [String; 2] {
    const OWN_DIRECTION: &str = " dir=\"auto\"";
    match tag {
        Tag::Paragraph | Tag::CodeBlock(_) | Tag::HtmlBlock => {
            element("p", " class=\"prose\" dir=\"auto\"")
        }
        // The screen's own title is its only h1.
        Tag::Heading {
            level: HeadingLevel::H1 | HeadingLevel::H2,
            ..
        } => element("h2", OWN_DIRECTION),
        Tag::Heading { .. } => element("h3", OWN_DIRECTION),
        Tag::List(None) => element("ul", OWN_DIRECTION),
        Tag::List(Some(first)) => element("ol", &format!(" start=\"{first}\"{OWN_DIRECTION}")),
        Tag::Item => element("li", ""),
        // German writes "Teilnehmer*innen", and two such words are not the ends of an emphasis.
        Tag::Emphasis if follows_letter => ["*".into(), "*".into()],
        Tag::Emphasis => element("em", ""),
        Tag::Strong => element("strong", ""),
        Tag::Link {
            link_type,
            dest_url,
            ..
        } => {
            let scheme = if link_type == pulldown_cmark::LinkType::Email {
                "mailto:"
            } else {
                ""
            };
            let address = format!("{scheme}{dest_url}");
            let lower_case = address.to_ascii_lowercase();
            if !LINK_SCHEMES
                .iter()
                .any(|scheme| lower_case.starts_with(scheme))
            {
                return [String::new(), format!(" ({})", encode_text(&address))];
            }
            // A link opens a tab of its own, so that the study stays open.
            let address = encode_double_quoted_attribute(&address);
            element(
                "a",
                &format!(" href=\"{address}\" target=\"_blank\" rel=\"noreferrer\""),
            )
        }
        _ => Default::default(),
    }
}

pub(crate) fn to_html(markdown: &str) -> String {
    let markdown = without_indentation(markdown);
    let mut html = String::new();
    let mut closing = Vec::new();
    for (event, span) in Parser::new(&markdown).into_offset_iter() {
        match event {
            Event::Start(tag) => {
                let follows_letter = markdown[..span.start].ends_with(char::is_alphanumeric);
                let [open, close] = ends_of(tag, follows_letter);
                html += &open;
                closing.push(close);
            }
            Event::End(_) => html.extend(closing.pop()),
            Event::Text(text) | Event::Code(text) | Event::Html(text) | Event::InlineHtml(text) => {
                html += &encode_text(&text);
            }
            Event::SoftBreak | Event::HardBreak => html += "<br>",
            Event::Rule => html += "<hr>",
            _ => {}
        }
    }
    html
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn headings_lists_and_links_are_formatted_however_far_the_text_is_indented() {
        let html = to_html(
            "    # Data\n\n    - **one**\n    - <ethik@uni.example>\n\n    [More](https://a.example/?x=\"1\")",
        );
        for part in [
            "<h2 dir=\"auto\">Data</h2>",
            "<li><strong>one</strong></li>",
            "href=\"mailto:ethik@uni.example\"",
            "href=\"https://a.example/?x=&quot;1&quot;\"",
        ] {
            assert!(html.contains(part), "{html}");
        }
    }

    #[test]
    fn a_star_inside_a_word_stays_a_star() {
        let text = "Teilnehmer*innen und Forscher*innen";
        assert!(to_html(text).contains(text));
    }

    proptest! {
        #[test]
        fn nothing_but_our_own_tags_comes_out(
            pieces in prop::collection::vec(prop::sample::select(vec![
                "<script>", "<img src=x onerror=y>", "[a](", "javascript:b", ")", "![", "]", "\n", "\n\n", "# ",
                "- ", "`", "*", "    ", "\"", "<", ">", "https://c", "é", "&lt;", "<!--",
            ]), 0..14),
        ) {
            let html = to_html(&pieces.concat());
            for tag in html.split('<').skip(1) {
                let name = tag.trim_start_matches('/').split([' ', '>']).next().unwrap();
                prop_assert!(["p", "h2", "h3", "ul", "ol", "li", "em", "strong", "a", "br", "hr"].contains(&name), "{}", html);
                prop_assert!(!tag.starts_with("a ") || tag.starts_with("a href=\"https://"), "{}", html);
            }
        }
    }
}
