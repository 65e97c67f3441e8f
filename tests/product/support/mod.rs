pub mod api;
pub mod browser;
pub mod editor;
pub mod participant;
pub mod pictures;
pub mod proxy;
pub mod server;
pub mod studio;
pub mod throttle;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// A menu study of four items and two blocks, with nothing else in it.
pub const SHORT_MENU: &str = "kind = 'menu'\nlengths = [4]\nblocks = 2\npractice_trials = \
                              0\npause_every = 0\nquestions = []\n";
/// A menu study of three short menus, called `a`, `b` and `c`. Keys of the study go before it.
pub const THREE_MENUS: &str = "kind = 'menu'\nblocks = 2\npractice_trials = 0\npause_every = 0\nquestions = []
    [[menus]]\nname = 'a'\nitems = ['Open', 'Save', 'Quit']
    [[menus]]\nname = 'b'\nitems = ['Quit', 'Save', 'Open', 'Help']
    [[menus]]\nname = 'c'\nitems = ['Cut', 'Copy', 'Paste', 'Find', 'Undo', 'Redo', 'Zoom', 'Sort', 'Mail', 'Help']\n";

pub const TOKEN: &str = "the-test-token-0123456789";

pub type Row = HashMap<String, String>;

pub fn rows(csv: &str) -> Vec<Row> {
    csv::Reader::from_reader(csv.as_bytes())
        .deserialize()
        .map(Result::unwrap)
        .collect()
}

pub fn number(row: &Row, column: &str) -> f64 {
    row[column]
        .parse()
        .unwrap_or_else(|_| panic!("{column} in {row:?}"))
}

pub fn column<'a>(rows: &'a [Row], name: &str) -> Vec<&'a str> {
    rows.iter().map(|row| row[name].as_str()).collect()
}

pub fn has_flag(row: &Row, flag: &str) -> bool {
    row["flags"].split('|').any(|name| name == flag)
}

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// Returns a path within the reference data, which comes from real people and is not part of the
/// repository.
pub fn reference(path: &str) -> PathBuf {
    let folder = std::env::var_os("TAPSIGHT_REFERENCE_DATA")
        .expect("TAPSIGHT_REFERENCE_DATA names the data's folder");
    PathBuf::from(folder).join(path)
}

/// Returns the path of a file that the first release wrote.
pub fn released(name: &str) -> PathBuf {
    root().join("tests/fixtures/release-0.1.0").join(name)
}

pub fn read(file: impl AsRef<Path>) -> String {
    std::fs::read_to_string(&file)
        .unwrap_or_else(|error| panic!("{}: {error}", file.as_ref().display()))
}

/// Builds a command that runs the executable in `folder`, with the arguments in `line`.
pub fn tapsight(folder: &Path, line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tapsight"));
    command
        .current_dir(folder)
        .args(line.split_whitespace())
        .env("TAPSIGHT_TOKEN", TOKEN)
        .env_remove("TAPSIGHT_DATABASE_URL");
    command
}

pub trait Run {
    /// Runs a command that must succeed, and returns its standard output and standard error.
    fn both(&mut self) -> (String, String);
    /// Runs a command that must fail, and returns its error message.
    fn fails(&mut self) -> String;

    fn ok(&mut self) -> String {
        self.both().0
    }
}

impl Run for Command {
    fn both(&mut self) -> (String, String) {
        let output = self.output().unwrap();
        let [out, error] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(output.status.success(), "{self:?}: {out}{error}");
        (out, error)
    }

    fn fails(&mut self) -> String {
        let output = self.output().unwrap();
        let error = String::from_utf8(output.stderr).unwrap();
        assert_eq!(
            (output.status.code(), error.matches("error: ").count()),
            (Some(1), 1),
            "{self:?}: {error}"
        );
        error
    }
}

/// Builds a command that runs the Python that `tests/run` sets up.
pub fn python() -> Command {
    Command::new(std::env::var_os("TAPSIGHT_TEST_PYTHON").unwrap_or("python3".into()))
}

/// Builds a command that runs a script in `tests/oracles`.
pub fn oracle(script: &str) -> Command {
    let mut command = python();
    command.arg(root().join("tests/oracles").join(script));
    command
}

pub async fn pause(ms: u64) {
    tokio::time::sleep(Duration::from_millis(ms)).await;
}

/// Calls `answer` until it returns a value. The time limit is generous to allow for a busy machine,
/// and no test uses it to measure speed.
pub async fn until<T>(what: &str, mut answer: impl AsyncFnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(answer) = answer().await {
            return answer;
        }
        assert!(
            began.elapsed() < Duration::from_secs(40),
            "waited in vain for {what}"
        );
        pause(15).await;
    }
}

/// Serves `router` on loopback for the rest of the test, and returns its URL.
pub async fn host(router: axum::Router) -> String {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(async move { axum::serve(listener, router).await });
    url
}

/// Returns the media type of a file that a test serves. A name without an extension is an HTML
/// page.
pub fn media_type(name: &str) -> &'static str {
    match name.rsplit_once('.').map_or("html", |(_, ending)| ending) {
        "html" => "text/html",
        "js" | "mjs" => "text/javascript",
        "wasm" => "application/wasm",
        "css" => "text/css",
        _ => "application/octet-stream",
    }
}

pub fn quantile(mut values: Vec<f64>, share: f64) -> f64 {
    values.sort_by(f64::total_cmp);
    values[(share * (values.len() - 1) as f64).round() as usize]
}

/// Saves a picture under `target/screenshots`, for people to look at.
pub fn keep_picture(name: &str, png: &[u8]) {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("screenshots");
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join(format!("{name}.png")), png).unwrap();
}

/// A picture's green channel, and its width.
pub fn grey_pixels(png: &[u8]) -> (Vec<u8>, usize) {
    let mut reader = png::Decoder::new(std::io::Cursor::new(png))
        .read_info()
        .unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut bytes).unwrap();
    (
        bytes
            .into_iter()
            .skip(1)
            .step_by(frame.color_type.samples())
            .collect(),
        frame.width as usize,
    )
}

/// Asserts that an exported picture is large and not blank.
pub fn assert_picture(file: &Path, name: &str) {
    let png = std::fs::read(file).unwrap();
    let (pixels, width) = grey_pixels(&png);
    keep_picture(name, &png);
    assert!(
        width > 1000 && pixels.iter().filter(|&&level| level < 150).count() > pixels.len() / 100
    );
}

/// Whether any file below `folder` holds `text`.
pub fn any_file_holds(folder: &Path, text: &str) -> bool {
    let files = walkdir::WalkDir::new(folder)
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file());
    files
        .filter_map(|file| std::fs::read(file.path()).ok())
        .any(|bytes| String::from_utf8_lossy(&bytes).contains(text))
}

/// The peak memory of a running process, in MB.
pub fn peak_mb(process: u32) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    Some(
        status
            .lines()
            .find_map(|line| line.strip_prefix("VmHWM:"))?
            .trim_end_matches("kB")
            .trim()
            .parse::<u64>()
            .ok()?
            / 1024,
    )
}

/// Runs a command that must succeed, and returns its messages and its peak memory in MB.
pub fn with_peak_memory(mut command: Command) -> (String, u64) {
    let process = command
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut peak = 0;
    while let Some(so_far) = peak_mb(process.id()) {
        peak = so_far;
        std::thread::sleep(Duration::from_millis(20));
    }
    let output = process.wait_with_output().unwrap();
    assert!(output.status.success());
    (String::from_utf8(output.stderr).unwrap(), peak)
}
