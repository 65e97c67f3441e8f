use proptest::prelude::*;

use super::*;
use crate::geometry::Point;

/// Reads `text` and returns each fixation's start, duration, x and y, rounded.
fn brief(text: &str, options: &Options) -> Vec<[f64; 4]> {
    let fixations = read(text, options).unwrap().fixations;
    fixations
        .iter()
        .map(|fixation| {
            [
                fixation.start_ms,
                fixation.duration_ms,
                fixation.at.x.into(),
                fixation.at.y.into(),
            ]
            .map(f64::round)
        })
        .collect()
}

fn error(text: &str) -> String {
    read(text, &Options::default()).unwrap_err().to_string()
}

/// The option that the reader asks for, when it is given none.
fn missing(text: &str) -> Missing {
    match read(text, &Options::default()) {
        Err(Error::Missing(missing)) => missing,
        other => panic!("{other:?}"),
    }
}

const PRO_LAB: &str = "Gaze point Y;Recording name;Recording timestamp;Eye movement type;Gaze \
                       event duration;Eye movement type index;Gaze point X;Event;Event \
                       value\n10;A;1000000;Fixation;30;1;100;;\n12;A;1010000;Fixation;30;1;102,0;;\
                       \n;A;1015000;Fixation;30;1;;MouseEvent;Down, \
                       Left\n14;A;1020000;Fixation;30;1;104;;\n90;A;1030000;Saccade;10;1;500;;\n;\
                       A;1035000;Saccade;10;1;;MouseEvent;Up, Left\n";

#[test]
fn pro_lab_is_read_in_any_order_and_locale_and_in_unnamed_microseconds() {
    assert_eq!(
        brief(PRO_LAB, &Options::default()),
        [[1000.0, 30.0, 102.0, 12.0]]
    );
    assert_eq!(
        read(PRO_LAB, &Options::default()).unwrap().acts,
        [ClickOrKey {
            t_ms: 1015.0,
            is_click: true,
            at: None
        }]
    );
}

#[test]
fn several_recordings_need_one_to_be_named() {
    let two = format!("{PRO_LAB}7;B;5000;Fixation;80;1;9;;\n");
    assert_eq!(
        missing(&two),
        Missing::Recording(vec!["A".into(), "B".into()])
    );
    assert_eq!(
        brief(
            &two,
            &Options {
                recording: Some("B".into()),
                ..Options::default()
            }
        ),
        [[5.0, 80.0, 9.0, 7.0]]
    );
}

#[test]
fn unknown_units_get_a_message_that_says_what_to_pass() {
    assert_eq!(
        missing("start,duration,x,y\n1,0.2,300,400"),
        Missing::TimeUnit {
            line: 1,
            column: "start".into()
        }
    );
    assert_eq!(
        missing("start_s,end_s,x,y\n1,1.2,0.5,0.25"),
        Missing::Screen
    );
    assert!(error("t_ms,x [deg],y [deg]\n1,2,3").contains("not on the screen"));
    assert_eq!(
        missing("EFIX L 1 9 8 1.0 2.0 5\nEFIX R 1 9 8 1.0 2.0 5"),
        Missing::Eye
    );
    assert!(
        error("start_ms,duration_ms,x,y\n1,200,3,4\n2,200,wide,4")
            .starts_with("line 3: x is \"wide\"")
    );
    let options = Options {
        screen: Some([800.0, 400.0]),
        time_unit: Some(TimeUnit::Seconds),
        ..Options::default()
    };
    assert_eq!(
        brief("Start\tEnd\tX\tY\n1\t1,2\t0,5\t0,25", &options),
        [[1000.0, 200.0, 400.0, 100.0]]
    );
}

#[test]
fn rows_that_cannot_be_one_recordings_gaze_are_refused_with_the_cause() {
    assert!(
        error("start_ms,duration_ms,x,y\n900,200,3,4\n100,200,5,6")
            .starts_with("line 3: time goes back")
    );
    assert!(
        error("start_ms,x,y\n100,30,40\n400,50,60").contains("no column called duration or end")
    );
    assert!(error("start_ms,duration_ms,x,y\n100,0.2,30,40\n400,0.3,50,60").contains("its unit"));
    assert!(error("t_ms,x,y\n0,30,40\n300,50,60\n600,70,80").contains("too far apart"));
}

#[test]
fn a_thousands_separator_is_never_taken_for_a_decimal_one() {
    for rows in ["100;250.5;3;4\n1,400;180;5;6", "100;250;3;4\n1.400;180;5;6"] {
        assert!(
            error(&format!("start_ms;duration_ms;x;y\n{rows}"))
                .contains("400 may have a thousands separator"),
            "{rows}"
        );
    }
    assert_eq!(
        brief(
            "start_s,duration_s,x,y\n1.400,0.250,812.345,5",
            &Options::default()
        ),
        [[1400.0, 250.0, 812.0, 5.0]]
    );
}

proptest! {
    #[test]
    fn the_filter_finds_planted_fixations_at_any_rate(
        step_ms in prop::sample::select(&[1u32, 2, 8, 16]),
        durations in prop::collection::vec(150..600u32, 1..8)
    ) {
        let mut text = String::from("t_ms,x,y\n");
        let mut t_ms = 0;
        for (index, duration_ms) in durations.iter().enumerate() {
            for sample in 0..duration_ms / step_ms {
                text += &format!("{t_ms},{},{}\n", 100 + 200 * index, 300 + sample % 2);
                t_ms += step_ms;
            }
        }
        let found = brief(&text, &Options::default());
        prop_assert_eq!(found.len(), durations.len());
        for (index, (found, planted_ms)) in found.iter().zip(durations).enumerate() {
            prop_assert!(
                found[2] == 100.0 + 200.0 * index as f64
                    && (found[1] - f64::from(planted_ms)).abs() < 20.0 + 4.0 * f64::from(step_ms)
            );
        }
    }

    #[test]
    fn damaged_files_give_finite_fixations_or_an_error(
        at in 0..PRO_LAB.len(),
        junk in "[;\n\"0-9e.-]{0,6}"
    ) {
        if let Ok(gaze) =
            read(&format!("{}{junk}{}", &PRO_LAB[..at], &PRO_LAB[at..]), &Options::default())
        {
            prop_assert!(gaze.fixations.iter().all(
                |fixation| (fixation.start_ms
                    + fixation.duration_ms
                    + f64::from(fixation.at.x + fixation.at.y))
                .is_finite()
            ));
        }
    }
}

#[test]
fn tobii_columns_that_could_mislead_are_refused_or_passed_over() {
    let sparse = "Recording timestamp,Fixation index,Fixation point X,Fixation point \
                  Y\n1000,1,10,10\n1300,2,20,20\n1600,3,30,30\n";
    assert!(matches!(missing(sparse), Missing::TimeUnit { .. }));
    let on_media = "Recording timestamp,Fixation index,Fixation point X [MCS px],Fixation point Y \
                    [MCS px]\n10,1,10,10\n20,1,10,10\n";
    assert!(
        error(on_media).contains("export Gaze point X and Y"),
        "{}",
        error(on_media)
    );
    let mapped = "Recording timestamp,Fixation index,Gaze point X,Gaze point Y,Mapped fixation \
                  point X,Mapped fixation point Y\n10,1,100,200,7,7\n20,1,102,200,7,7\n";
    assert_eq!(
        brief(mapped, &Options::default()),
        [[10.0, 10.0, 101.0, 200.0]]
    );
}

#[test]
fn tobii_studios_lost_samples_count_nowhere_and_its_event_column_gives_clicks_and_keys() {
    let text = "Timestamp\tValidityLeft\tValidityRight\tFixationIndex\tGazePointX\tGazePointY\
                \tEvent\tData1\tData2\tMappedFixationPointX\n0\t0\t0\t1\t640\t480\n20\t4\t4\t1\t0\
                \t0\n30\t\t\t\t\t\tLeftMouseClick\t70\t80\n40\t4\t4\t1\t-1280\t-1024\n50\t\t\t\t\t\
                \tKeyPress\t65\t0\n60\t0\t4\t1\t642\t480\n";
    assert_eq!(
        brief(text, &Options::default()),
        [[0.0, 60.0, 641.0, 480.0]]
    );
    let click = ClickOrKey {
        t_ms: 30.0,
        is_click: true,
        at: Some(Point { x: 70.0, y: 80.0 }),
    };
    assert_eq!(
        read(text, &Options::default()).unwrap().acts,
        [
            click,
            ClickOrKey {
                t_ms: 50.0,
                is_click: false,
                at: None
            }
        ]
    );
}

#[test]
fn a_typed_quote_in_a_tab_separated_export_hides_no_rows() {
    let text =
        format!("{PRO_LAB};A;1040000;;;;;KeyboardEvent;\"\n50;A;1050000;Fixation;90;2;60;;\n")
            .replace(';', "\t");
    assert_eq!(brief(&text, &Options::default()).len(), 2);
}

#[test]
fn each_block_gives_the_eye_that_it_tracked_and_two_eyes_need_a_choice() {
    let left = Options {
        eye: Some(Eye::Left),
        ..Options::default()
    };
    let switching =
        "START 0 LEFT\nEFIX L 1 9 8 1.0 2.0 5\nEND 10\nSTART 20 RIGHT\nEFIX R 21 29 8 3.0 4.0 5";
    for options in [&Options::default(), &left] {
        assert_eq!(
            brief(switching, options),
            [[1.0, 8.0, 1.0, 2.0], [21.0, 8.0, 3.0, 4.0]]
        );
    }
    let both = "Eye,start_ms,duration_ms,x,y\nRight,90,200,50,60\nLeft,80,210,30,40";
    assert_eq!(missing(both), Missing::Eye);
    assert_eq!(brief(both, &left), [[80.0, 210.0, 30.0, 40.0]]);
}

#[test]
fn a_scene_cameras_pixels_are_refused_and_a_data_viewer_report_is_read() {
    assert!(
        error("start_ms,duration_ms,fixation x [px],fixation y [px],azimuth [deg]\n1,90,8,5,2")
            .contains("not on the screen")
    );
    let report = "TRIAL_LABEL\tCURRENT_FIX_START\tCURRENT_FIX_END\tCURRENT_FIX_X\tCURRENT_FIX_Y\
                  \nTrial: 1\t7\t190\t30,20\t40,00\n";
    assert_eq!(
        brief(report, &Options::default()),
        [[7.0, 183.0, 30.0, 40.0]]
    );
    let two_trials = format!("{report}Trial: 2\t5\t90\t1\t2");
    assert!(matches!(missing(&two_trials), Missing::Recording(_)));
}

#[test]
fn named_messages_mark_the_starts_of_tasks() {
    let text = "MSG 100 TASK 1\nMSG 150 TASKS\nEFIX L 200 300 100 1.0 2.0 5\nMSG 900 12 task 2\n";
    let named = |name: &str| {
        read(
            text,
            &Options {
                start_message: Some(name.into()),
                ..Options::default()
            },
        )
    };
    assert_eq!(named("TASK").unwrap().task_starts_ms, [100.0, 888.0]);
    assert_eq!(named("TASK 2").unwrap().task_starts_ms, [888.0]);
    assert!(
        named("TRIALID")
            .unwrap_err()
            .to_string()
            .contains("no EyeLink MSG line")
    );
}
