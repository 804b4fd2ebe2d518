//! The names that users give.

use crate::error::{Error, Result};

/// Refuses names that could not be told apart on a command line or in a terminal.
pub fn check_name(what: &str, name: &str, reserved: &[char]) -> Result<()> {
    const LONGEST: usize = 200;
    if name.is_empty() || name.trim() != name || name.chars().count() > LONGEST {
        return Err(Error(format!("{what} has 1 to {LONGEST} characters, and no blank at either end")));
    }
    match name.chars().find(|c| c.is_control() || reserved.contains(c)) {
        Some(c) => Err(Error(format!("{what} cannot hold {c:?}, as {name:?} does"))),
        None => Ok(()),
    }
}

pub fn check_sweep_name(name: &str) -> Result<()> {
    check_name("a sweep's name", name, &['/', '@'])
}
