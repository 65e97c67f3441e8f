use proptest::prelude::*;

use super::*;

fn brief(text: &str, options: &Options) -> Vec<[f64; 4]> {
    let fixations = read(text, options).unwrap().fixations;
    fixations.iter().map(|it| [it.start_ms, it.duration_ms, it.at.x.into(), it.at.y.into()].map(f64::round)).collect()
}

fn error(text: &str) -> String {
    read(text, &Options::default()).unwrap_err().to_string()
}

const PRO_LAB: &str = "Gaze point Y;Recording name;Recording timestamp;Eye movement type;Gaze event duration;Eye movement type index;Gaze point X;Event;Event value\n\
    10;A;1000000;Fixation;30;1;100;;\n12;A;1010000;Fixation;30;1;102,0;;\n;A;1015000;Fixation;30;1;;MouseEvent;Down, Left\n\
    14;A;1020000;Fixation;30;1;104;;\n90;A;1030000;Saccade;10;1;500;;\n;A;1035000;Saccade;10;1;;MouseEvent;Up, Left\n";

#[test]
fn pro_lab_is_read_in_any_order_and_locale_and_in_unnamed_microseconds() {
    assert_eq!(brief(PRO_LAB, &Options::default()), [[1000.0, 30.0, 102.0, 12.0]]);
    assert_eq!(read(PRO_LAB, &Options::default()).unwrap().acts, [Act { t_ms: 1015.0, is_click: true, at: None }]);
}

#[test]
fn several_recordings_need_one_to_be_named() {
    let two = format!("{PRO_LAB}7;B;5000;Fixation;80;1;9;;\n");
    assert_eq!(error(&two), "it holds several recordings; pass --recording with one of [\"A\", \"B\"]");
    assert_eq!(brief(&two, &Options { recording: Some("B".into()), ..Options::default() }), [[5.0, 80.0, 9.0, 7.0]]);
}

#[test]
fn unknown_units_get_a_message_that_says_what_to_pass() {
    assert!(error("start,duration,x,y\n1,0.2,300,400").contains("start has no unit; pass --time-unit"));
    assert!(error("start_s,end_s,x,y\n1,1.2,0.5,0.25").contains("--screen 1920x1080"));
    assert!(error("t_ms,x [deg],y [deg]\n1,2,3").contains("not on the screen"));
    assert!(error("EFIX L 1 9 8 1.0 2.0 5\nEFIX R 1 9 8 1.0 2.0 5").contains("--eye left"));
    assert!(error("start_ms,duration_ms,x,y\n1,200,3,4\n2,200,wide,4").starts_with("line 3: x is \"wide\""));
    let options = Options { screen: Some([800.0, 400.0]), time_unit: Some(TimeUnit::Seconds), ..Options::default() };
    assert_eq!(brief("Start\tEnd\tX\tY\n1\t1,2\t0,5\t0,25", &options), [[1000.0, 200.0, 400.0, 100.0]]);
}

#[test]
fn rows_that_cannot_be_one_recordings_gaze_are_refused_with_the_cause() {
    assert!(error("start_ms,duration_ms,x,y\n900,200,3,4\n100,200,5,6").starts_with("line 3: time goes back"));
    assert!(error("start_ms,x,y\n100,30,40\n400,50,60").contains("no column called duration or end"));
    assert!(error("start_ms,duration_ms,x,y\n100,0.2,30,40\n400,0.3,50,60").contains("its unit"));
    assert!(error("t_ms,x,y\n0,30,40\n300,50,60\n600,70,80").contains("too far apart"));
}

#[test]
fn a_thousands_separator_is_never_taken_for_a_decimal_one() {
    for rows in ["100;250.5;3;4\n1,400;180;5;6", "100;250;3;4\n1.400;180;5;6"] {
        assert!(
            error(&format!("start_ms;duration_ms;x;y\n{rows}")).contains("400 may have a thousands separator"),
            "{rows}"
        );
    }
    assert_eq!(
        brief("start_s,duration_s,x,y\n1.400,0.250,812.345,5", &Options::default()),
        [[1400.0, 250.0, 812.0, 5.0]]
    );
}

proptest! {
    #[test]
    fn the_filter_finds_planted_fixations_at_any_rate(
        step_ms in prop::sample::select(&[1u32, 2, 8, 16]), durations in prop::collection::vec(150..600u32, 1..8)
    ) {
        let (mut text, mut t_ms) = (String::from("t_ms,x,y\n"), 0);
        for (index, duration_ms) in durations.iter().enumerate() {
            for sample in 0..duration_ms / step_ms {
                text += &format!("{t_ms},{},{}\n", 100 + 200 * index, 300 + sample % 2);
                t_ms += step_ms;
            }
        }
        let found = brief(&text, &Options::default());
        prop_assert_eq!(found.len(), durations.len());
        for (index, (found, planted_ms)) in found.iter().zip(durations).enumerate() {
            prop_assert!(found[2] == 100.0 + 200.0 * index as f64 && (found[1] - f64::from(planted_ms)).abs() < 20.0 + 4.0 * f64::from(step_ms));
        }
    }

    #[test]
    fn damaged_files_give_finite_fixations_or_an_error(at in 0..PRO_LAB.len(), junk in "[;\n\"0-9e.-]{0,6}") {
        if let Ok(gaze) = read(&format!("{}{junk}{}", &PRO_LAB[..at], &PRO_LAB[at..]), &Options::default()) {
            prop_assert!(gaze.fixations.iter().all(|it| (it.start_ms + it.duration_ms + f64::from(it.at.x + it.at.y)).is_finite()));
        }
    }
}

#[test]
fn tobii_columns_that_could_mislead_are_refused_or_passed_over() {
    let sparse = "Recording timestamp,Fixation index,Fixation point X,Fixation point Y\n1000,1,10,10\n1300,2,20,20\n1600,3,30,30\n";
    assert!(error(sparse).contains("--time-unit"), "{}", error(sparse));
    let on_media = "Recording timestamp,Fixation index,Fixation point X [MCS px],Fixation point Y [MCS px]\n10,1,10,10\n20,1,10,10\n";
    assert!(error(on_media).contains("export Gaze point X and Y"), "{}", error(on_media));
    let mapped = "Recording timestamp,Fixation index,Gaze point X,Gaze point Y,Mapped fixation point X,Mapped fixation point Y\n10,1,100,200,7,7\n20,1,102,200,7,7\n";
    assert_eq!(brief(mapped, &Options::default()), [[10.0, 10.0, 101.0, 200.0]]);
}
