//! Runs the real server in its own process. It uses SQLite, or PostgreSQL if
//! `TAPSIGHT_TEST_POSTGRES` names a cluster.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;

use sqlx::{AnyConnection, AssertSqlSafe, Connection, Executor};
use tapsight_data::recording::Recording;
use tempfile::TempDir;

use super::{Row, Run, rows, tapsight};

pub fn postgres() -> Option<String> {
    std::env::var("TAPSIGHT_TEST_POSTGRES").ok()
}

pub async fn sql(url: &str, statement: &str) {
    sqlx::any::install_default_drivers();
    let mut connection = AnyConnection::connect(url).await.unwrap();
    connection.execute(AssertSqlSafe(statement)).await.unwrap();
    connection.close().await.unwrap();
}

/// A fresh folder and database for one test's servers and commands.
pub struct Place {
    pub folder: TempDir,
    pub database_url: Option<String>,
}

impl Place {
    pub async fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let Some(cluster) = postgres() else {
            return Self {
                folder,
                database_url: None,
            };
        };
        let name = format!("test_{}", super::api::random());
        sql(
            &format!("{cluster}/postgres"),
            &format!("CREATE DATABASE {name}"),
        )
        .await;
        Self {
            folder,
            database_url: Some(format!("{cluster}/{name}")),
        }
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = tapsight(self.path(), line);
        command.args(
            self.database_url
                .iter()
                .flat_map(|url| ["--database-url", url]),
        );
        command
    }

    pub async fn connect(&self) -> AnyConnection {
        let file = format!(
            "sqlite:{}",
            self.path().join("tapsight-data/tapsight.db").display()
        );
        sqlx::any::install_default_drivers();
        AnyConnection::connect(self.database_url.as_ref().unwrap_or(&file))
            .await
            .unwrap()
    }

    pub async fn sql(&self, statement: &str) {
        let mut connection = self.connect().await;
        connection.execute(AssertSqlSafe(statement)).await.unwrap();
        connection.close().await.unwrap();
    }

    /// Whether any of the database's files holds `text`.
    pub async fn holds(&self, text: &str) -> bool {
        super::any_file_holds(&self.database_folder().await, text)
    }

    pub async fn database_folder(&self) -> PathBuf {
        if self.database_url.is_none() {
            return self.path().join("tapsight-data");
        }
        self.sql("CHECKPOINT").await;
        let query = "SELECT current_setting('data_directory') || '/base/' || oid FROM pg_database \
                     WHERE datname = current_database()";
        sqlx::query_scalar::<_, String>(query)
            .fetch_one(&mut self.connect().await)
            .await
            .unwrap()
            .into()
    }

    /// Writes a file in the folder, and returns its path.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path().join(name);
        std::fs::write(&path, content).unwrap();
        path
    }

    /// Adds or revises a study. `rest` is its file without the `name` line.
    pub fn add(&self, name: &str, rest: &str) {
        std::fs::write(
            self.path().join("study.toml"),
            format!("name = '{name}'\n{rest}"),
        )
        .unwrap();
        self.command("study add study.toml --replace").ok();
    }

    /// Exports a study, including its simulated sessions.
    pub fn export(&self, study: &str) -> Export {
        self.command(&format!("export {study} --out export --include-simulated"))
            .ok();
        Export {
            folder: self.path().join("export"),
            study: study.into(),
        }
    }
}

pub struct Server {
    pub place: Arc<Place>,
    pub url: String,
    /// The links that the server printed when it started.
    pub links: String,
    pub process: Child,
}

impl std::ops::Deref for Server {
    type Target = Place;

    fn deref(&self) -> &Place {
        &self.place
    }
}

impl Server {
    pub async fn start() -> Self {
        Self::at(Arc::new(Place::new().await))
    }

    /// Starts a server with an extra study called `s`. `rest` is its file without the `name` line.
    pub async fn with_study(rest: &str) -> Self {
        let server = Self::start().await;
        server.add("s", rest);
        server
    }

    pub fn at(place: Arc<Place>) -> Self {
        Self::spawn(place.command("serve --listen 127.0.0.1:0"), place)
    }

    pub fn spawn(mut command: Command, place: Arc<Place>) -> Self {
        let log = std::fs::File::options()
            .create(true)
            .append(true)
            .open(place.path().join("server.log"))
            .unwrap();
        let mut process = command.stdout(Stdio::piped()).stderr(log).spawn().unwrap();
        let mut out = BufReader::new(process.stdout.take().unwrap());
        let links = String::from_utf8(out.fill_buf().unwrap().to_vec()).unwrap();
        let url = links
            .strip_prefix("Studio: ")
            .and_then(|rest| rest.split_once("/studio/"));
        let url = url
            .unwrap_or_else(|| {
                panic!(
                    "{}",
                    std::fs::read_to_string(place.path().join("server.log")).unwrap()
                )
            })
            .0
            .into();
        Self {
            place,
            url,
            links,
            process,
        }
    }

    /// Kills the server with SIGKILL, so that it cannot shut down cleanly.
    pub fn kill(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).ok();
    }

    /// Restarts the server on a new port, because another test may have taken the old one.
    pub fn restart(&mut self) {
        self.kill();
        *self = Self::at(self.place.clone());
    }

    pub fn link(&self, rest: &str) -> String {
        format!("{}/s/{rest}", self.url)
    }

    /// Runs `count` simulated participants through a study.
    pub fn simulate(&self, study: &str, count: usize) {
        self.command(&format!(
            "simulate {study} --url {} --participants {count}",
            self.url
        ))
        .ok();
    }

    /// The figures of a study's report. `options` are further arguments of the command.
    pub fn findings(&self, study: &str, options: &str) -> serde_json::Value {
        serde_json::from_str(
            &self
                .command(&format!("report {study} --json {options}"))
                .ok(),
        )
        .unwrap()
    }

    pub fn payments(&self, study: &str) -> Vec<Row> {
        rows(&self.command(&format!("session payments {study}")).ok())
    }

    pub fn sessions(&self, study: &str) -> Vec<Row> {
        rows(&self.command(&format!("session list {study}")).ok())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.kill();
    }
}

pub struct Export {
    pub folder: PathBuf,
    study: String,
}

impl Export {
    pub fn path(&self, table: &str) -> PathBuf {
        self.folder.join(format!(
            "data/study-{}_table-{table}_data.csv",
            self.study.replace('-', "")
        ))
    }

    pub fn table(&self, table: &str) -> Vec<Row> {
        rows(&std::fs::read_to_string(self.path(table)).unwrap())
    }

    pub fn recordings(&self) -> Vec<Recording> {
        let file = |row: &Row| {
            std::fs::read(
                self.folder
                    .join(format!("recordings/{}.json", row["recording"])),
            )
            .unwrap()
        };
        self.table("tasks")
            .iter()
            .map(|row| Recording::read(&file(row)).unwrap())
            .collect()
    }

    pub fn events(&self, session: &str) -> Vec<serde_json::Value> {
        let lines =
            std::fs::read_to_string(self.folder.join(format!("events/{session}.jsonl"))).unwrap();
        lines
            .lines()
            .skip(1)
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    /// Returns the first session's events of one type.
    pub fn events_of(&self, kind: &str) -> Vec<serde_json::Value> {
        self.events(&self.table("participants")[0]["participant"])
            .into_iter()
            .filter(|event| event["type"] == kind)
            .collect()
    }
}
