//! A match's TOML file, turned into the flags that it stands for, so that the two cannot drift apart.

use std::path::Path;

use anyhow::{Context, Result, bail};
use toml::{Table, Value};

use crate::record::text::read_text;

pub fn flags(path: &Path) -> Result<Vec<String>> {
    let mut flags = Vec::new();
    for (key, value) in read_text(path)?.parse::<Table>()? {
        let flag = format!("--{}", key.replace('_', "-"));
        match (key.as_str(), value) {
            ("engine", Value::Array(engines)) => {
                for engine in engines {
                    let Value::Table(mut engine) = engine else {
                        bail!("each engine is an [[engine]] table")
                    };
                    let command = engine.remove("cmd").context("an [[engine]] has no cmd")?;
                    flags.push(format!("--engine={}", text("cmd", &command)?));
                    flags.extend(
                        settings("", &engine)?.iter().map(|setting| format!("--with={setting}")),
                    );
                }
            }
            (_, Value::Table(table)) => flags
                .extend(settings("", &table)?.iter().map(|setting| format!("{flag}={setting}"))),
            (_, Value::Boolean(is_on)) => flags.extend(is_on.then_some(flag)),
            (_, value) => flags.push(format!("{flag}={}", text(&key, &value)?)),
        }
    }
    Ok(flags)
}

/// `key=value` for each entry, with dotted keys for the tables inside.
fn settings(prefix: &str, table: &Table) -> Result<Vec<String>> {
    let mut list = Vec::new();
    for (key, value) in table {
        match value {
            Value::Table(inner) => list.extend(settings(&format!("{prefix}{key}."), inner)?),
            _ => list.push(format!("{prefix}{key}={}", text(key, value)?)),
        }
    }
    Ok(list)
}

fn text(key: &str, value: &Value) -> Result<String> {
    Ok(match value {
        Value::String(text) => text.clone(),
        Value::Integer(number) => number.to_string(),
        Value::Float(number) => number.to_string(),
        _ => bail!("{key} must be a string or a number"),
    })
}
