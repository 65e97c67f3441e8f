//! Counts the sessions in each of a study's conditions, and in each row of its Latin square.

use std::collections::BTreeMap;

use anyhow::Result;
use sqlx::{Any, AssertSqlSafe, Executor, Row};
use tapsight_data::labels;
use tapsight_study::api::research::Tally;
use tapsight_study::session::definition::Definition;

use super::{Actor, Store, Tx};
use crate::clock::now_ms;

/// Tallies by the value of one column.
struct Counted(BTreeMap<String, Tally>);

impl Counted {
    /// Counts the sessions of one kind of actor, except those that are excluded.
    async fn by(
        column: &'static str,
        executor: impl Executor<'_, Database = Any>,
        study: &Definition,
        actor: Actor,
    ) -> Result<Self> {
        let query = sqlx::query(AssertSqlSafe(format!(
            "SELECT {column} AS name,
                 COUNT(*) AS started,
                 COUNT(CASE WHEN status = 'complete' THEN 1 END) AS finished,
                 COUNT(CASE WHEN status = 'unfinished' AND seen_ms > $1 THEN 1 END) AS active
             FROM sessions
             WHERE study = $2 AND simulated = $3
                 AND NOT EXISTS (SELECT 1 FROM exclusions WHERE session = id)
             GROUP BY {column}"
        )));
        let active_since_ms = now_ms() - (study.shared.slot_minutes * 60_000.0) as i64;
        let query = query
            .bind(active_since_ms)
            .bind(&study.name)
            .bind(actor as i64);
        let mut tallies = BTreeMap::new();
        for row in query.fetch_all(executor).await? {
            let count = |column: &str| row.try_get::<i64, _>(column).map(|count| count as u32);
            let tally = Tally {
                condition: row.try_get("name")?,
                started: count("started")?,
                finished: count("finished")?,
                active: count("active")?,
            };
            tallies.insert(tally.condition.clone(), tally);
        }
        Ok(Self(tallies))
    }

    /// Takes out the tally of each name, which is all zeros if no session has it.
    fn take(&mut self, names: impl IntoIterator<Item = String>) -> Vec<Tally> {
        let tally = |condition: String| {
            self.0.remove(&condition).unwrap_or(Tally {
                condition,
                started: 0,
                finished: 0,
                active: 0,
            })
        };
        names.into_iter().map(tally).collect()
    }
}

async fn by_condition(
    executor: impl Executor<'_, Database = Any>,
    study: &Definition,
) -> Result<Counted> {
    Counted::by("assigned", executor, study, Actor::Participant).await
}

async fn by_row(
    executor: impl Executor<'_, Database = Any>,
    study: &Definition,
    actor: Actor,
) -> Result<Vec<Tally>> {
    let square = study.square();
    if square.is_empty() {
        return Ok(Vec::new());
    }
    let mut counted = Counted::by("square_row", executor, study, actor).await?;
    Ok(counted.take(square.iter().map(labels::join)))
}

impl Store {
    /// The participants in each of the study's current conditions, in the study's order.
    pub async fn tallies(&self, study: &Definition) -> Result<Vec<Tally>> {
        Ok(by_condition(&self.reader, study)
            .await?
            .take(study.conditions()))
    }

    /// Returns the tallies of the current conditions and then of those that a revision has removed,
    /// so that their participants still show.
    pub async fn all_tallies(&self, study: &Definition) -> Result<Vec<Tally>> {
        let mut counted = by_condition(&self.reader, study).await?;
        let mut tallies = counted.take(study.conditions());
        let marked = |tally: Tally| Tally {
            condition: format!("{} (removed)", tally.condition),
            ..tally
        };
        tallies.extend(counted.0.into_values().map(marked));
        Ok(tallies)
    }

    /// The participants in each row of the study's Latin square.
    pub async fn row_tallies(&self, study: &Definition) -> Result<Vec<Tally>> {
        by_row(&self.reader, study, Actor::Participant).await
    }
}

impl Tx {
    pub async fn tallies(&mut self, study: &Definition) -> Result<Vec<Tally>> {
        Ok(by_condition(&mut *self.inner, study)
            .await?
            .take(study.conditions()))
    }

    pub async fn row_tallies(&mut self, study: &Definition, actor: Actor) -> Result<Vec<Tally>> {
        by_row(&mut *self.inner, study, actor).await
    }
}
