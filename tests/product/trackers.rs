//! Eye trackers' files, from the command line.

use std::fmt::Write;

use tapsight_data::tracks::MouseSample;
use tapsight_study::api::participant::Open;
use tapsight_study::session::device::Device;

use crate::support::api::{PHONE, Page, consent};
use crate::support::server::Server;
use crate::support::*;

#[test]
#[ignore = "needs the reference data"]
fn reference_exports_give_their_trackers_own_fixations() {
    let folder = reference("trackers");
    for expected in rows(&std::fs::read_to_string(folder.join("expected.csv")).unwrap()) {
        let found = rows(
            &tapsight(
                &folder,
                &format!("fixations {} {}", expected["file"], expected["options"]),
            )
            .ok(),
        );
        assert_eq!(
            found.len(),
            number(&expected, "fixations") as usize,
            "{expected:?}"
        );
        for name in ["duration_ms", "x", "y"] {
            let mut values: Vec<f64> = found.iter().map(|row| number(row, name)).collect();
            values.sort_by(f64::total_cmp);
            let median = (values[(values.len() - 1) / 2] + values[values.len() / 2]) / 2.0;
            assert!(
                (median - number(&expected, &format!("median_{name}"))).abs() <= 5.0,
                "{name} is {median} in {expected:?}"
            );
        }
    }
}

#[test]
#[ignore = "needs the reference data"]
fn reference_coders_agree_with_the_velocity_filter_at_kappa_080() {
    let folder = reference("fixation-labels");
    // For each human coder, a 2 x 2 table that counts the samples by whether the coder and the
    // filter each see a fixation.
    let mut counts = [[[0.0f64; 2]; 2]; 2];
    for file in std::fs::read_dir(&folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        let found = rows(
            &tapsight(&folder, "fixations --px-per-degree 32.3")
                .arg(&file)
                .ok(),
        );
        let spans: Vec<_> = found
            .iter()
            .map(|row| {
                number(row, "start_ms") - 0.1
                    ..number(row, "start_ms") + number(row, "duration_ms") + 0.1
            })
            .collect();
        for sample in rows(&std::fs::read_to_string(&file).unwrap()) {
            let ours = spans
                .iter()
                .any(|span| span.contains(&(number(&sample, "t_us") / 1000.0)));
            for (counts, coder) in counts.iter_mut().zip(["label_RA", "label_MN"]) {
                counts[usize::from(sample[coder] == "1")][usize::from(ours)] += 1.0;
            }
        }
    }
    let kappas = counts
        .map(|[[a, b], [c, d]]| 2.0 * (a * d - b * c) / ((a + b) * (b + d) + (a + c) * (c + d)));
    println!("kappa against the two coders: {kappas:.3?}");
    assert!(kappas[0] + kappas[1] >= 1.6, "{kappas:?}");
}

#[test]
fn a_byte_order_mark_is_honoured_and_an_odd_byte_in_a_message_does_no_harm() {
    let folder = tempfile::tempdir().unwrap();
    let fixations = |bytes: &[u8]| {
        std::fs::write(folder.path().join("gaze"), bytes).unwrap();
        tapsight(folder.path(), "fixations gaze").ok()
    };
    let table = "start_ms\tduration_ms\tx\ty\r\n0\t200\t400\t300\r\n240\t280\t800\t320\r\n";
    let marked = format!("\u{feff}{table}");
    let expected = "start_ms,duration_ms,x,y\n0.0,200.0,400.0,300.0\n240.0,280.0,800.0,320.0\n";
    assert_eq!(fixations(marked.as_bytes()), expected);
    for encode in [u16::to_le_bytes, u16::to_be_bytes] {
        assert_eq!(
            fixations(&Vec::from_iter(marked.encode_utf16().flat_map(encode))),
            expected
        );
    }
    let eyelink = b"** CONVERTED FROM a.edf\nMSG\t900 drift of 0.5\xb0\nSTART\t1000 \tLEFT\tSAMPLES\tEVENTS\n\
                    EFIX L   1000\t1198\t200\t  400.0\t  300.0\t   1000\nEND\t1300\n";
    assert_eq!(column(&rows(&fixations(eyelink)), "x"), ["400.0"]);
}

#[tokio::test]
async fn an_attached_file_gives_exported_recordings_their_fixations() {
    let server = Server::with_study("kind = 'editing'\nrounds = 1\ntasks_per_round = [3]").await;
    let device = Device {
        screen: [1920.0, 1080.0],
        viewport: [1920.0, 1080.0],
        pixel_ratio: 1.0,
        touch: false,
        ..PHONE
    };
    Page::open(
        &server.url,
        "s",
        &Open {
            device,
            ..consent(Some("P01"))
        },
    )
    .await
    .unwrap()
    .complete()
    .await;
    let export = server.export("s");
    let planted_ms = 123_456.0;
    let recordings = export.recordings();
    let starts = export.events_of("region");
    let mut starts_ms: Vec<f64> = starts
        .iter()
        .map(|event| event["t_ms"].as_f64().unwrap())
        .collect();
    starts_ms.dedup();
    assert!(
        tapsight(server.path(), "train attention export --out model")
            .fails()
            .contains("session attach")
    );

    // Make up a Tobii Pro Lab export from a display with twice the resolution, in which the gaze is
    // on each click.
    let mut lines = Vec::new();
    for (recording, start_ms) in recordings.iter().zip(&starts_ms) {
        let late =
            |t_ms: f64| (planted_ms + start_ms - starts_ms[0] + t_ms + t_ms % 9.0).round() as u64;
        for &MouseSample { t_ms, at } in &recording.clicks {
            let x = 2.0 * at.x;
            let y = 2.0 * at.y;
            lines.push((
                late(t_ms),
                format!("\tMouseEvent\tDown, Left\t{x}\t{y}\t\t\t\t\t"),
            ));
            lines.push((
                late(t_ms) - 200,
                format!(
                    "Eye Tracker\t\t\t\t\tFixation\t250\t{}\t{x}\t{y}",
                    lines.len()
                ),
            ));
        }
        lines.extend(
            recording
                .keys
                .iter()
                .map(|&t_ms| (late(t_ms), "\tKeyboardEvent\tA\t\t\t\t\t\t\t".into())),
        );
    }
    lines.sort();
    let mut file = String::from(
        "Recording timestamp [ms]\tSensor\tEvent\tEvent value\tMouse position X\tMouse position \
         Y\tEye movement type\tGaze event duration [ms]\tEye movement type index\tFixation point \
         X [DACS px]\tFixation point Y [DACS px]\n",
    );
    lines
        .iter()
        .for_each(|(t_ms, rest)| writeln!(file, "{t_ms}\t{rest}").unwrap());
    std::fs::write(server.path().join("gaze.tsv"), file).unwrap();

    let refusal = server.command("session attach s P01 gaze.tsv").fails();
    assert!(
        refusal.contains("gaze.tsv: its clicks lie")
            && server.export("s").recordings()[0].fixations.is_empty(),
        "{refusal}"
    );
    let report = server
        .command("session attach s P01 gaze.tsv --screen 3840x2160")
        .ok();
    let found_ms: f64 = report
        .split("began at ")
        .nth(1)
        .unwrap()
        .split(' ')
        .next()
        .unwrap()
        .parse()
        .unwrap();
    assert!(
        report.contains("the remaining error is") && (found_ms - planted_ms).abs() < 20.0,
        "{report}"
    );
    for recording in server.export("s").recordings() {
        assert_eq!(recording.fixations.len(), recording.clicks.len());
        for (fixation, click) in recording.fixations.iter().zip(&recording.clicks) {
            assert!(
                (fixation.start_ms + 200.0 - click.t_ms).abs() < 20.0 && fixation.at == click.at,
                "{fixation:?} {click:?}"
            );
        }
    }
    assert!(
        tapsight(server.path(), "evaluate attention export --method paper")
            .ok()
            .contains("export/recordings, online (1 person, 3 recordings)")
    );
}
