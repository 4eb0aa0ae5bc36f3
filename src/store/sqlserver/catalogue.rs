//! [`Catalogue`] on SQL Server.

use async_trait::async_trait;
use chrono::{DateTime, FixedOffset};

use super::SqlServer;
use super::reply::{Fields, each, unexpected};
use super::schema::{quote, quote_table};
use super::statement::Statement;
use crate::config::{ColumnName, TableName};
use crate::store::{
    Catalogue, Index, Kind, MOST_VALUES, Select, Selected, StoreError, Survey, Trigger,
};

impl SqlServer {
    async fn select_batch(&self, batch: &[Select], into: &mut Selected) -> Result<(), StoreError> {
        let mut tables = Vec::new();
        for select in batch {
            tables.push(self.describe(&select.table).await?);
        }
        let statement = Statement::selects(batch.iter().zip(tables.iter().map(|t| &*t.columns)))?;
        let mut sets = self.pool.run(statement).await?.all()?;
        if sets.len() != batch.len() + 2 {
            return Err(unexpected());
        }
        let clock = |rows| Fields::only(rows)?.instant()?.ok_or_else(unexpected);
        let (ended, began) = (clock(sets.remove(batch.len() + 1))?, clock(sets.remove(0))?);
        into.busy += (ended - began).to_std().unwrap_or_default();
        for (rows, select) in sets.into_iter().zip(batch) {
            into.sets.push(each(rows, |row| select.outputs.iter().map(|_| row.value()).collect())?);
        }
        Ok(())
    }
}

#[async_trait]
impl Catalogue for SqlServer {
    async fn tables(&self) -> Result<Vec<TableName>, StoreError> {
        let [tables] = self.pool.run(Statement::tables()?).await?.complete()?;
        each(tables, |row| Ok(TableName(vec![row.word()?, row.word()?])))
    }

    async fn columns(&self, table: &TableName) -> Result<Vec<(ColumnName, Kind)>, StoreError> {
        let described = self.describe(table).await?;
        Ok(described.columns.iter().map(|c| (ColumnName(c.raw_name.clone()), c.kind())).collect())
    }

    async fn survey(&self, table: &TableName) -> Result<Survey, StoreError> {
        let [indexes, triggers, view] =
            self.pool.run(Statement::survey(table)?).await?.complete()?;
        Ok(Survey {
            is_view: !view.is_empty(),
            indexes: Index::group(&each(indexes, |row| {
                Ok((row.int()?, row.flag()?, row.word()?))
            })?),
            triggers: each(triggers, |row| {
                Ok(Trigger { name: row.word()?, instead_of: row.flag()? })
            })?,
        })
    }

    async fn select(&self, mut selects: &[Select]) -> Result<Selected, StoreError> {
        let mut selected = Selected::default();
        while !selects.is_empty() {
            // A request takes at most 2,100 parameters.
            let mut values = 0;
            let fitting = selects.iter().take_while(|select| {
                values += select.filter.values();
                values <= MOST_VALUES
            });
            let (batch, rest) = selects.split_at(fitting.count().max(1));
            let forget =
                |_: &StoreError| batch.iter().for_each(|select| self.forget(&select.table));
            self.select_batch(batch, &mut selected).await.inspect_err(forget)?;
            selects = rest;
        }
        Ok(selected)
    }

    async fn clock(&self) -> Result<DateTime<FixedOffset>, StoreError> {
        self.forget(&self.mapping.locks.table);
        self.describe(&self.mapping.locks.table).await?;
        Ok(self.known.lock().clock)
    }

    fn index_statement(
        &self,
        table: &TableName,
        key: &ColumnName,
        include: &[&ColumnName],
    ) -> String {
        let include: Vec<_> = include.iter().map(|column| quote(&column.0)).collect();
        format!(
            "CREATE INDEX {} ON {} ({}) INCLUDE ({});",
            quote(&format!("IX_lockdesk_{}", key.0)),
            quote_table(table),
            quote(&key.0),
            include.join(", ")
        )
    }

    fn grant_statement(&self, right: &str, table: &TableName) -> Option<String> {
        let user = self.known.lock().user.clone().filter(|user| user != "dbo")?;
        Some(format!("GRANT {right} ON {} TO {};", quote_table(table), quote(&user)))
    }
}
