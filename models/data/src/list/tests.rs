use proptest::prelude::*;

use super::*;
use crate::menu::{Item, MAX_ITEMS, MAX_USES};

/// The items as `label uses`, with `|` where a group starts.
fn outline(list: &List) -> String {
    let item = |item: &Item| {
        format!(
            "{}{} {}",
            if item.starts_group { "| " } else { "" },
            item.label,
            item.uses
        )
    };
    list.menu
        .items
        .iter()
        .map(item)
        .collect::<Vec<_>>()
        .join("; ")
}

/// Reads `text` and returns the outline of its menu.
fn brief(text: &str) -> String {
    outline(&read(text, None).unwrap_or_else(|error| panic!("{text}: {error}")))
}

#[test]
fn a_sheet_reads_the_same_however_it_was_saved() {
    for saved in [
        "label,uses\nCut,12.5\n\"Copy, all\",3\nQuit,0",
        "Usage in May;;\r\n;;\r\nNote;CLICKS;Menu Item\r\n;12,5;Cut\r\n\r\n;3;Copy, \
         all\r\nx;;Quit\r\n;15,5;Total\r\n",
        "Cut;12,5\nCopy, all;3\nQuit;0",
        "In May\n\nCut;12,5\nCopy, all;3\nQuit;",
        "Befehl\tAnzahl\nCut\t12.5%\nCopy, all\t3 %\nQuit\t0%",
        "position|label|times chosen\n1|Cut|12.5\n2|Copy, all|3\n3|Quit|NA",
        "label,uses\nTotal,15.5\nCut,12.5\n\"Copy, all\",3\nQuit,0",
    ] {
        assert_eq!(brief(saved), "Cut 12.5; Copy, all 3; Quit 0", "{saved}");
    }
}

#[test]
fn labels_alone_have_groups_and_lose_their_header_padding_and_quotes() {
    assert_eq!(
        brief("Labels\n Cut \r\n\r\n\"Copy, all\"\n-\n-\nQuit;;\r"),
        "Cut 1; Copy, all 1; | Quit 1"
    );
    assert_eq!(
        brief("sep=,\n# Exported in May\nlabel\nCut\nQuit"),
        "Cut 1; Quit 1"
    );
    assert!(
        read("A title\nlabel\nCut\nQuit", None).unwrap().notes[0].contains("If it is the header")
    );
    assert_eq!(
        brief("Under $1,000\nOver $2,500"),
        "Under $1,000 1; Over $2,500 1"
    );
    assert_eq!(
        brief("Paris, France\nRome, Italy"),
        "Paris, France 1; Rome, Italy 1"
    );
    assert_eq!(brief("8\n10\n1,000 items"), "8 1; 10 1; 1,000 items 1");
    assert!(read("Alone\n", None).is_err() && read("x\nx\n", None).is_err());
}

#[test]
fn a_first_row_without_a_count_is_an_item() {
    for text in [
        "Cut\t\nCopy\t5\nQuit\t2",
        "Cut\nCopy\t5\nQuit\t2",
        "Cut,\nCopy,5\nQuit,2",
    ] {
        assert_eq!(brief(text), "Cut 0; Copy 5; Quit 2", "{text}");
    }
}

#[test]
fn separators_among_whole_counts_group_thousands() {
    assert_eq!(brief("Cut\t12,400\nCopy\t1,600"), "Cut 12400; Copy 1600");
    assert_eq!(
        brief("label;uses\nCut;1.200.000\nCopy;90"),
        "Cut 1200000; Copy 90"
    );
    assert_eq!(
        brief("label,share\nCut,1.200\nCopy,0.250"),
        "Cut 1.2; Copy 0.25"
    );
}

#[test]
fn a_group_gathers_its_rows_wherever_they_stand() {
    let text = "group,item,count\nEdit,Cut,1\n,Copy,2\nApp,Quit,3\nEDIT,Paste,4";
    assert_eq!(brief(text), "Cut 1; Copy 2; Paste 4; | Quit 3");
    assert_eq!(brief("Cut\t1\n-\nQuit\t3"), "Cut 1; | Quit 3");
}

#[test]
fn an_analytics_export_says_which_count_was_taken_and_gives_another_on_request() {
    let text = "# ---\n# Events, by name\n# \nEvent name,Total users,Event count\n,12,70,Grand \
                total\nCut,9,50\nQuit,4,20\n\n# More\nDay,Users\n1,4";
    let list = read(text, None).unwrap();
    assert_eq!(outline(&list), "Cut 50; Quit 20");
    assert_eq!(list.count_columns, ["Event count", "Total users"]);
    assert_eq!(
        list.notes,
        [
            "The uses are from the column \"Event count\".",
            "The total on line 5 was left out."
        ]
    );
    let visits = read(
        "label,nb_visits,nb_events\nCut,9,50\nQuit,4,20",
        Some("NB_visits"),
    )
    .unwrap();
    assert_eq!(outline(&visits), "Cut 9; Quit 4");
    assert!(
        read(text, Some("revenue"))
            .unwrap_err()
            .to_string()
            .contains("none of its counts")
    );
}

#[test]
fn what_is_ambiguous_is_named() {
    for (text, message) in [
        (
            "label,uses\nCut,many\nCopy,2",
            "line 2: expected a count of uses, found \"many\"",
        ),
        (
            "label;uses\nCut;1,200\nCopy;2.5",
            "line 2: 1,200 may have a thousands separator",
        ),
        (
            "label,uses\nCut,1,200\nCopy,2",
            "line 2: 3 cells under 2 columns",
        ),
        ("label,uses\nCut,1\nCut,2", "line 3: \"Cut\" is there twice"),
        (
            "1,Cut,5\n2,Copy,7",
            "line 1: it is unclear which column is which",
        ),
        (
            "In May\nCut,5\nCopy,7",
            "line 1: this may be a title or an item",
        ),
    ] {
        let error = read(text, None).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}

/// The path of each item that can be chosen.
fn names(text: &str) -> String {
    let menu = read(text, None)
        .unwrap_or_else(|error| panic!("{text}: {error}"))
        .menu;
    Vec::from_iter(menu.leaves().into_iter().map(|leaf| menu.name(leaf))).join("; ")
}

#[test]
fn levels_read_the_same_by_indents_paths_or_columns() {
    for saved in [
        "File\n  Open\n    Recent\n  Email\nHelp\n  Email\nQuit",
        "\tFile\r\n\t\tOpen\r\n\t\t\tRecent\r\n\r\n\t\tEmail\r\n\tHelp\r\n\t\tEmail\r\n\tQuit",
        "- File\n  - Open\n    - Recent\n  - Email\n- Help\n  * Email\n- Quit",
        "File > Open > Recent\nHelp > Email\nFILE > Email\nQuit",
        "Path;Clicks\nFile > Open > Recent;3\nFile > Email;2\nHelp > Email;1\nQuit;9",
        "label,uses\nFile,\n  Open,\n    Recent,3\n  Email,2\nHelp,\n  Email,1\nQuit,9",
        "1,2,3\nFile,,\n,Open,\n,,Recent\n,Email,\nHelp,,\n,Email,\nQuit,,",
        "File;;\n;Open;\n;;Recent\n;Email;\nHelp;;\n;Email;\nQuit;;",
        "Our menu\n\nLEVEL 1;Level 2;Level 3;Uses\nFile;Open;Recent;3\n;Email;;2\nHelp;Email;;1\nQuit;;;9\nTotal;;;15",
    ] {
        assert_eq!(
            names(saved),
            "File > Open > Recent; File > Email; Help > Email; Quit",
            "{saved}"
        );
    }
    assert_eq!(
        names("section,label\nAccount,Email\nAlerts,Email\n,Sound"),
        "Account > Email; Alerts > Email; Sound"
    );
}

#[test]
fn a_doubtful_indent_or_a_limit_is_named_by_line() {
    let long = Vec::from_iter((0..=MAX_ITEMS).map(|number| format!("Item {number}"))).join("\n");
    for (text, message) in [
        (
            "File\n    Open\n  Save",
            "line 3: its indent matches that of no level",
        ),
        (
            "File\n\tOpen\n\n    Save",
            "line 4: its indent matches that of no level",
        ),
        ("File\n Open\nQuit", "line 2: one more space"),
        ("File\n  Open\n  Open", "line 3: \"Open\" is there twice"),
        ("1,2,3\nFile,,\n,,Open", "line 3: it is further in"),
        (
            "Quit\na > b > c > d > e > f",
            "line 2: a menu may have at most 5 levels",
        ),
        (&long, "line 1001: a menu may have at most 1000 labels"),
    ] {
        let error = read(text, None).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}

proptest! {
    #[test]
    fn any_tree_is_written_and_read_back_whole(
        rows in prop::collection::vec((0..4usize, 0..6u8, r#"(=|## |a > |é, |"|)[a-c]"#, 0..900u16), 2..14),
        with_counts: bool,
    ) {
        let mut items: Vec<Item> = Vec::new();
        for (number, (depth, border, label, uses)) in rows.into_iter().enumerate() {
            let deepest = items.last().filter(|_| number > 1).map_or(0, |above| above.depth + 1);
            let is_first = number == 0 || (depth >= deepest && deepest > 0);
            items.push(Item {
                label: format!("{label} x{number}"),
                starts_group: border < 2 && !is_first,
                heading: if border == 0 { format!("Part {number}") } else { String::new() },
                depth: depth.min(deepest),
                uses: if with_counts { uses.into() } else { 1.0 },
            });
        }
        let menu = Menu::new(items);
        let file = write::file(&menu, with_counts);
        let again = read(crate::text(&file).unwrap(), None).unwrap().menu;
        prop_assert_eq!(again.levels(), menu.levels());
        prop_assert_eq!(write::outline(&typed(write::outline(&menu).lines()).unwrap()), write::outline(&menu));
    }

    #[test]
    fn any_text_gives_a_menu_or_a_message(
        text in r#"(label|uses|group|total|# |[a-c0-9%"-]{0,3}|[,;\t\n\r]){0,30}"#
    ) {
        if let Ok(list) = read(&text, None) {
            prop_assert!(list.menu.items.len() >= 2 && !list.menu.items[0].starts_group);
            prop_assert!(
                list.menu.items
                    .iter()
                    .all(|item| !item.label.is_empty() && (0.0..=MAX_USES).contains(&item.uses))
            );
        }
    }
}
