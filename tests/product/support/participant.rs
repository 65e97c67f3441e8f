//! What a participant does in a browser.

use tapsight_data::geometry::{Point, ScreenBox};

use super::browser::Browser;
use super::{pause, until};

pub const CONTINUE: &str = "[data-action=continue]";
pub const START: &str = "[data-action=start]";

/// A trial that the test has carried out. The times are in Unix ms, and are known only on a phone.
#[derive(Debug)]
pub struct Done {
    pub target: String,
    pub labels: Vec<String>,
    pub start_ms: f64,
    pub down_ms: f64,
    pub up_ms: f64,
}

impl Browser {
    /// Waits until a single screen other than the loading screen is showing, and returns its name.
    pub async fn screen(&self) -> String {
        let screen = "(all => all.length == 1 && all[0].dataset.screen != 'loading' ? \
                      all[0].dataset.screen : null)($$('[data-screen]'))";
        until("one screen", async || self.eval(screen).await).await
    }

    /// Presses a button that leads to another screen, and waits for the current screen to go.
    pub async fn leave_by(&self, selector: &str) {
        self.area(selector).await;
        self.run("window.left = $('[data-screen]')").await;
        self.press(selector).await;
        self.wait("!window.left?.isConnected").await;
    }

    /// Continues through every screen that needs only a press of Continue, and returns the name of
    /// the first that needs more.
    pub async fn read_on(&self) -> String {
        loop {
            let state = format!("[$('[data-screen]')?.dataset.screen, $('{CONTINUE}')?.disabled]");
            let ready = async || match self.eval::<(Option<String>, Option<bool>)>(&state).await {
                (Some(screen), disabled) if screen != "loading" && disabled != Some(true) => {
                    Some((screen, disabled))
                }
                _ => None,
            };
            if let (screen, None) = until("a screen to act on", ready).await {
                return screen;
            }
            self.leave_by(CONTINUE).await;
        }
    }

    /// Confirms that the most recent session in this browser is the visitor's own.
    pub async fn claim(&self) {
        self.leave_by("[data-action=claim]").await;
    }

    pub async fn resume_link(&self) -> String {
        until("the link", async || {
            self.eval("$('[data-resume-link]')?.textContent").await
        })
        .await
    }

    pub async fn next_participant(&self, id: &str) {
        self.press("main > footer:last-child summary").await;
        self.press("footer input").await;
        self.keys(id).await;
        self.leave_by("[data-action=next-participant]").await;
        assert_eq!(self.screen().await, "consent");
    }

    /// Opens the withdrawal question, pauses as if to read it, and confirms.
    pub async fn withdraw(&self) {
        self.press("footer details:last-child summary").await;
        pause(1600).await;
        self.press("[data-action=withdraw]").await;
    }

    /// Presses Start, and returns the target's label and the time of the press.
    pub async fn start_trial(&self) -> (String, f64) {
        assert_eq!(self.read_on().await, "prompt");
        let target = self.eval("$('[data-target]').textContent").await;
        let [_, start_ms] = self.press(START).await;
        self.wait_for("menu").await;
        (target, start_ms)
    }

    pub async fn items(&self) -> Vec<(String, ScreenBox)> {
        self.eval("$$('[role=menuitem]').map(item => [item.textContent, box(item)])")
            .await
    }

    /// Returns a point on the item with this label or, if `right` is false, on some other item.
    pub async fn item(&self, label: &str, right: bool) -> Point {
        let (_, area) = self
            .items()
            .await
            .into_iter()
            .find(|item| (item.0 == label) == right)
            .unwrap();
        Point {
            x: area.centre().x - 31.0,
            y: area.centre().y + 3.0,
        }
    }

    pub async fn trial(&self) -> Done {
        let (target, start_ms) = self.start_trial().await;
        let labels = self.items().await.into_iter().map(|item| item.0).collect();
        pause(130).await;
        let [down_ms, up_ms] = self.press_at(self.item(&target, true).await).await;
        self.wait("!$('[data-screen=menu]')").await;
        Done {
            target,
            labels,
            start_ms,
            down_ms,
            up_ms,
        }
    }

    pub async fn trials(&self, count: usize) -> Vec<Done> {
        let mut done = Vec::new();
        for _ in 0..count {
            done.push(self.trial().await);
        }
        done
    }

    /// Presses Start, and waits for the picture.
    pub async fn start_picture(&self) {
        assert_eq!(self.read_on().await, "prompt");
        self.press(START).await;
        self.wait_for("picture").await;
    }

    /// Scrolls to a place in the picture's file, which is `file_width` wide, and presses it.
    pub async fn press_in_picture(&self, at: Point, file_width: f32) {
        let place = format!(
            "(() => {{ const it = $('[data-picture]'), scale = box(it)[2] / {file_width}, [x, y] = [{}, {}].map(px => px * scale);
                it.parentElement.scrollTo(x - innerWidth / 2, y - innerHeight / 2);
                return [box(it)[0] + x, box(it)[1] + y] }})()",
            at.x, at.y
        );
        let place = self.eval(&place).await;
        pause(400).await;
        self.press_at(place).await;
        self.wait("!$('[data-screen=picture]')").await;
    }

    /// Does a picture task, with a click near the picture's corner unless it is only looked at.
    async fn picture_task(&self) {
        self.start_picture().await;
        if self.eval("!!$('.picture-goal')").await {
            self.press_in_picture([5.0, 5.0].into(), 100.0).await;
        }
        self.wait("!$('[data-screen=picture]')").await;
    }

    /// Completes all remaining steps, and stops at the screen after the last one.
    pub async fn work(&self) {
        loop {
            match self.read_on().await.as_str() {
                "prompt" if self.eval("!!$('main.card')").await => self.picture_task().await,
                "prompt" => drop(self.trial().await),
                "editor" => {
                    self.press("[data-group=G2]").await;
                    self.keys("A short text.").await;
                    self.leave_by("[data-action=finish]").await;
                }
                _ => return,
            }
        }
    }

    /// Completes all remaining steps, and returns the completion code.
    pub async fn finish(&self) -> String {
        self.work().await;
        self.wait_for("done").await;
        self.text("[data-code]").await
    }
}
