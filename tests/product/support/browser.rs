//! A real browser under WebDriver.

use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use fantoccini::wd::WebDriverCompatibleCommand;
use fantoccini::{Client, ClientBuilder, Locator};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tapsight_data::geometry::{Point, ScreenBox};
use tempfile::TempDir;

use super::until;

/// A made-up name for loopback, under which a page is not a secure context.
pub const LAB_HOST: &str = "lab.test";

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Engine {
    Chromium,
    Firefox,
    WebKit,
}

pub struct Browser {
    pub client: Client,
    pub touch: bool,
    folder: TempDir,
    driver: Child,
}

#[derive(Debug)]
struct Post(&'static str, Value);

impl WebDriverCompatibleCommand for Post {
    fn endpoint(
        &self,
        base: &url::Url,
        session: Option<&str>,
    ) -> Result<url::Url, url::ParseError> {
        base.join(&format!("session/{}/{}", session.unwrap(), self.0))
    }

    fn method_and_body(&self, _: &url::Url) -> (http::Method, Option<String>) {
        (http::Method::POST, Some(self.1.to_string()))
    }
}

fn free_port() -> u16 {
    std::net::TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap()
        .port()
}

fn driver(engine: Engine, port: u16, folder: &Path) -> (Command, Value) {
    let mut command = Command::new(["chromedriver", "geckodriver", "xvfb-run"][engine as usize]);
    let capabilities = match engine {
        Engine::Chromium => {
            let flags = "--headless --disable-gpu --disable-quic --no-first-run \
                         --disable-background-networking --disable-component-update \
                         --disable-sync --disable-dev-shm-usage --screen-info={1920x1200}";
            let mut arguments: Vec<String> = flags.split_whitespace().map(String::from).collect();
            arguments.push(format!(
                "--host-resolver-rules=MAP {LAB_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE \
                 127.0.0.1"
            ));
            arguments
                .extend((folder.metadata().unwrap().uid() == 0).then(|| "--no-sandbox".into()));
            let settings = json!({ "download.default_directory": folder.join("downloads") });
            json!({ "goog:chromeOptions": { "args": arguments, "prefs": settings }, "goog:loggingPrefs": { "browser": "SEVERE" } })
        }
        Engine::Firefox => {
            command.arg(format!("--websocket-port={}", free_port()));
            // DNS is disabled, so that the browser reaches nothing but loopback.
            json!({ "moz:firefoxOptions": { "args": ["-headless"], "prefs": { "network.dns.disabled": true } } })
        }
        Engine::WebKit => {
            command.args(["-a", "-s", "-screen 0 1600x1000x24", "WebKitWebDriver"]);
            let mut files = walkdir::WalkDir::new("/usr/lib")
                .max_depth(3)
                .into_iter()
                .flatten();
            let binary = files
                .find(|file| file.file_name() == "MiniBrowser")
                .expect("WebKit's MiniBrowser is installed");
            json!({ "webkitgtk:browserOptions": { "binary": binary.path(), "args": ["--automation"] } })
        }
    };
    command
        .arg(format!("--port={port}"))
        .env("TMPDIR", folder)
        .process_group(0)
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    (command, capabilities)
}

impl Browser {
    pub async fn start(engine: Engine) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let port = free_port();
        let (mut command, capabilities) = driver(engine, port, folder.path());
        let driver = command
            .spawn()
            .unwrap_or_else(|error| panic!("{command:?}: {error}; tests/run installs it"));
        until("the driver", async || {
            std::net::TcpStream::connect(("127.0.0.1", port)).ok()
        })
        .await;
        let mut builder =
            ClientBuilder::new(hyper_util::client::legacy::connect::HttpConnector::new());
        let client = builder
            .capabilities(capabilities.as_object().unwrap().clone())
            .connect(&format!("http://127.0.0.1:{port}"))
            .await;
        Self {
            client: client.unwrap(),
            touch: false,
            folder,
            driver,
        }
    }

    /// Starts Chromium with touch input and the visible area of an iPhone 6.
    pub async fn phone() -> Self {
        let mut browser = Self::start(Engine::Chromium).await;
        browser.touch = true;
        browser.resize(375, 550).await;
        browser
    }

    pub async fn desktop() -> Self {
        let browser = Self::start(Engine::Chromium).await;
        browser.resize(1440, 900).await;
        browser
    }

    pub async fn resize(&self, width: u32, height: u32) {
        let metrics = json!({ "width": width, "height": height, "deviceScaleFactor": if self.touch { 2 } else { 1 }, "mobile": self.touch });
        self.devtools("Emulation.setDeviceMetricsOverride", metrics)
            .await;
        self.devtools(
            "Emulation.setTouchEmulationEnabled",
            json!({ "enabled": self.touch, "maxTouchPoints": 5 }),
        )
        .await;
        // Chromium drops a touch that comes before the new size is drawn.
        tokio::time::sleep(std::time::Duration::from_millis(200)).await;
    }

    pub async fn devtools(&self, command: &str, parameters: Value) -> Value {
        self.client
            .issue_cmd(Post(
                "goog/cdp/execute",
                json!({ "cmd": command, "params": parameters }),
            ))
            .await
            .unwrap()
    }

    /// Runs `source` in every page from now on, before the page's own scripts.
    pub async fn inject(&self, source: &str) {
        self.devtools(
            "Page.addScriptToEvaluateOnNewDocument",
            json!({ "source": source }),
        )
        .await;
    }

    pub async fn go(&self, url: &str) {
        self.client.goto(url).await.unwrap();
    }

    pub async fn reload(&self) {
        self.client.refresh().await.unwrap();
    }

    /// Evaluates a JavaScript expression, in which `$` and `$$` select elements and `box` measures
    /// one.
    pub async fn eval<T: DeserializeOwned>(&self, expression: &str) -> T {
        let helpers = "const $ = s => document.querySelector(s), $$ = s => \
                       [...document.querySelectorAll(s)], box = e => { const r = \
                       e.getBoundingClientRect(); return [r.x, r.y, r.width, r.height] };";
        let value = self
            .client
            .execute(
                &format!("{helpers} return ({expression}) ?? null"),
                Vec::new(),
            )
            .await
            .unwrap();
        serde_json::from_value(value.clone())
            .unwrap_or_else(|error| panic!("{expression} gave {value}: {error}"))
    }

    pub async fn run(&self, statements: &str) {
        self.eval::<Value>(&format!("(() => {{ {statements} }})()"))
            .await;
    }

    pub async fn wait(&self, condition: &str) {
        until(condition, async || {
            self.eval::<bool>(&format!("!!({condition})"))
                .await
                .then_some(())
        })
        .await;
    }

    pub async fn wait_for(&self, screen: &str) {
        self.wait(&format!("$('[data-screen={screen}]')")).await;
    }

    pub async fn text(&self, selector: &str) -> String {
        until(selector, async || {
            self.eval(&format!("$({})?.innerText", json!(selector)))
                .await
        })
        .await
    }

    pub async fn area(&self, selector: &str) -> ScreenBox {
        let measure = format!(
            "[$({})].map(e => e && (e.scrollIntoView({{block: 'nearest'}}), box(e)))[0]",
            json!(selector)
        );
        until(selector, async || self.eval(&measure).await).await
    }

    async fn act(&self, source: Value) {
        self.client
            .issue_cmd(Post("actions", json!({ "actions": [source] })))
            .await
            .unwrap();
    }

    async fn mouse(&self, at: Point, then: &[Value]) {
        let to =
            json!({ "type": "pointerMove", "duration": 0, "x": at.x as i32, "y": at.y as i32 });
        self.act(json!({ "type": "pointer", "id": "mouse", "parameters": { "pointerType": "mouse" }, "actions": ([&[to], then].concat()) })).await;
    }

    pub async fn move_to(&self, at: Point) {
        self.mouse(at, &[]).await;
    }

    /// Moves the mouse the last 100 px in steps, as a hand does.
    pub async fn glide_to(&self, at: Point) {
        for step in (0..10u8).rev() {
            self.move_to(Point {
                x: at.x - 10.0 * f32::from(step),
                ..at
            })
            .await;
        }
    }

    /// Moves the mouse round `centre`, one step for each frame.
    pub async fn circle(&self, centre: Point, steps: u16) {
        let to = |step: u16| {
            let (down, across) = (f32::from(step) / 19.0).sin_cos();
            json!({ "type": "pointerMove", "duration": 0, "x": (centre.x + 250.0 * across) as i32, "y": (centre.y + 100.0 * down) as i32 })
        };
        self.mouse(centre, &Vec::from_iter((0..steps).map(to)))
            .await;
    }

    /// Ends a touch after a pause, and returns the event's timestamp in Unix ms.
    pub async fn lift_after(&self, ms: u64) -> f64 {
        super::pause(ms).await;
        self.fingers("touchEnd", &[]).await
    }

    /// Begins a drag, and leaves the button down.
    pub async fn hold(&self, from: Point, to: Point) {
        self.mouse(from, &[json!({ "type": "pointerDown", "button": 0 })])
            .await;
        self.move_to(Point {
            x: (from.x + to.x) / 2.0,
            y: (from.y + to.y) / 2.0,
        })
        .await;
        self.move_to(to).await;
    }

    pub async fn release(&self) {
        self.act(json!({ "type": "pointer", "id": "mouse", "actions": [{ "type": "pointerUp", "button": 0 }] })).await;
        self.settle().await;
    }

    /// Sends a touch event, and returns its timestamp in Unix ms. `kind` is touchStart, touchEnd or
    /// touchCancel.
    pub async fn fingers(&self, kind: &str, points: &[Point]) -> f64 {
        let seconds = std::time::SystemTime::UNIX_EPOCH
            .elapsed()
            .unwrap()
            .as_secs_f64();
        let points: Vec<Value> = (0..)
            .zip(points)
            .map(|(id, at)| json!({ "id": id, "x": at.x, "y": at.y, "radiusX": 9, "radiusY": 7 }))
            .collect();
        self.devtools(
            "Input.dispatchTouchEvent",
            json!({ "type": kind, "touchPoints": points, "timestamp": seconds }),
        )
        .await;
        seconds * 1000.0
    }

    /// Taps or clicks at a point. For a tap, returns the times at which the finger landed and
    /// lifted.
    pub async fn press_at(&self, at: Point) -> [f64; 2] {
        if self.touch {
            return [
                self.fingers("touchStart", &[at]).await,
                self.fingers("touchEnd", &[]).await,
            ];
        }
        self.mouse(
            at,
            &["pointerDown", "pointerUp"].map(|kind| json!({ "type": kind, "button": 0 })),
        )
        .await;
        [f64::NAN; 2]
    }

    pub async fn press(&self, selector: &str) -> [f64; 2] {
        self.press_at(self.area(selector).await.centre()).await
    }

    /// Presses each key in turn, while `held` is down.
    pub async fn keys_with(&self, held: Option<fantoccini::key::Key>, keys: &str) {
        let key = |kind, key: char| json!({ "type": kind, "value": key });
        let presses = keys
            .chars()
            .flat_map(|it| [key("keyDown", it), key("keyUp", it)]);
        let actions: Vec<Value> = held
            .map(|it| key("keyDown", it.into()))
            .into_iter()
            .chain(presses)
            .chain(held.map(|it| key("keyUp", it.into())))
            .collect();
        self.act(json!({ "type": "key", "id": "keyboard", "actions": actions }))
            .await;
    }

    pub async fn keys(&self, keys: &str) {
        self.keys_with(None, keys).await;
    }

    /// Waits for two animation frames, so that the page has drawn its latest changes.
    pub async fn settle(&self) {
        self.client
            .execute_async(
                "requestAnimationFrame(() => requestAnimationFrame(() => arguments[0]()))",
                Vec::new(),
            )
            .await
            .unwrap();
    }

    /// Selects files in the file input whose `data-file` attribute is `hook`.
    pub async fn choose_file(&self, hook: &str, files: &[&Path]) {
        let selector = format!("[data-file={hook}]");
        self.area(&selector).await;
        let paths = Vec::from_iter(
            files
                .iter()
                .map(|file| file.canonicalize().unwrap().display().to_string()),
        );
        self.client
            .find(Locator::Css(&selector))
            .await
            .unwrap()
            .send_keys(&paths.join("\n"))
            .await
            .unwrap();
    }

    /// Presses a button that saves a file, and returns the file's path.
    pub async fn download(&self, selector: &str) -> PathBuf {
        let folder = self.folder.path().join("downloads");
        std::fs::remove_dir_all(&folder).ok();
        self.press(selector).await;
        let is_whole = |path: &PathBuf| {
            path.extension().is_some_and(|it| {
                ["json", "csv", "html", "npy", "png", "toml", "zip"]
                    .iter()
                    .any(|ending| it == *ending)
            }) && path.metadata().is_ok_and(|it| it.len() > 0)
        };
        until("a download", async || {
            std::fs::read_dir(&folder)
                .ok()?
                .flatten()
                .map(|entry| entry.path())
                .find(is_whole)
        })
        .await
    }

    pub async fn screenshot(&self, name: &str) {
        self.settle().await;
        super::keep_picture(name, &self.client.screenshot().await.unwrap());
    }

    /// Fails if there has been a panic, an uncaught exception or a violation of the content
    /// security policy since the last call.
    pub async fn assert_no_errors(&self) {
        let log = self
            .client
            .issue_cmd(Post("se/log", json!({ "type": "browser" })))
            .await
            .unwrap();
        let errors: Vec<&Value> = log
            .as_array()
            .unwrap()
            .iter()
            .filter(|entry| entry["source"] != "network")
            .collect();
        assert!(errors.is_empty(), "{errors:#?}");
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        Command::new("kill")
            .args(["-KILL", "--", &format!("-{}", self.driver.id())])
            .status()
            .ok();
        self.driver.wait().ok();
    }
}
