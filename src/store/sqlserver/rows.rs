//! From the rows of the statement files to the store's types. Fields come in the files' order.

use super::errors;
use super::reply::{Fields, unexpected};
use super::schema::LockTable;
use crate::lock::{Ground, Keep, LockRow};
use crate::store::entry::by_name;
use crate::store::{Action, Answer, Entry, StoreError, WholeRow};

/// A row without a key locks no document.
pub(super) fn lock(row: &mut Fields) -> Result<Option<LockRow>, StoreError> {
    let key = row.text()?.map(|mut key| {
        key.truncate(key.trim_end_matches(' ').len());
        key
    });
    let (login, since, expires) = (row.text()?, row.stamp()?, row.stamp()?);
    Ok(key.map(|key| LockRow { key, login, since, expires, ..LockRow::default() }))
}

pub(super) fn whole_row(row: &mut Fields, table: &LockTable) -> Result<WholeRow, StoreError> {
    table.column_names().map(|name| Ok((name.into(), row.any()?.into()))).collect()
}

pub(super) fn keep(row: &mut Fields) -> Result<Keep, StoreError> {
    Ok(Keep {
        id: row.word()?.to_lowercase(),
        lock: LockRow {
            key: row.word()?,
            login: row.text()?,
            since: row.stamp()?,
            ..LockRow::default()
        },
        until: row.instant()?.ok_or_else(unexpected)?,
        operator: row.word()?,
        reason: row.word()?,
    })
}

pub(super) fn entry(row: &mut Fields) -> Result<Entry, StoreError> {
    let (id, at) = (row.word()?.to_lowercase(), row.instant()?.ok_or_else(unexpected)?);
    let action = by_name(&Action::ALL, Action::name, &row.word()?).ok_or_else(unexpected)?;
    Ok(Entry {
        id,
        at,
        not_after: at,
        action,
        operator: row.word()?,
        account: row.word()?,
        row: lock(row)?.ok_or_else(unexpected)?,
        // A client wrote it, so a malformed one costs only that entry its restore.
        whole_row: serde_json::from_str(&row.word()?).unwrap_or_default(),
        verdict: row.text()?,
        evidence: row.text()?,
        ground: by_name(&Ground::ALL, Ground::name, &row.word()?.to_lowercase()),
        reason: row.text()?,
        until: row.instant()?,
        outcome: action.done(),
        detail: String::new(),
    })
}

pub(super) fn answer(row: &mut Fields) -> Result<Answer, StoreError> {
    Ok(match &*row.word()? {
        "done" => Answer::Done,
        "gone" => Answer::Gone,
        "replaced" => Answer::Replaced,
        "kept" => Answer::Kept,
        "survived" => Answer::survived(),
        "several" => Answer::several(),
        "late" => Answer::out_of_time(),
        "error" => {
            let number = row.int()?.unwrap_or_default().unsigned_abs();
            Answer::Failed(errors::from_number(number, &row.word()?))
        }
        _ => return Err(unexpected()),
    })
}
