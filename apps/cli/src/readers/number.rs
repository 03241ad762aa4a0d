//! Numbers with a decimal point or a decimal comma, never guessed at.

use anyhow::{Result, anyhow, bail};
use std::str::FromStr;

/// Reads the numbers of one file, which must all use the same decimal mark.
pub struct Numbers {
    delimiter: u8,
    mark: Option<char>,
}

impl Numbers {
    pub fn new(delimiter: u8) -> Self {
        Self { delimiter, mark: None }
    }

    pub fn parse<T: FromStr>(&mut self, cell: &[u8]) -> Result<T> {
        let cell = String::from_utf8_lossy(cell);
        let text = cell.trim();
        let mark = match (text.contains('.'), text.contains(',')) {
            (true, true) => bail!(
                "{text:?} has both a point and a comma; write numbers without thousands separators"
            ),
            (true, false) => Some('.'),
            (false, true) => Some(','),
            (false, false) => None,
        };
        if let Some(mark) = mark {
            self.check_mark(text, mark)?;
        }
        // Word processors and some spreadsheets write a true minus sign.
        let parsed = text.parse().or_else(|_| text.replace(',', ".").replace('−', "-").parse());
        parsed.map_err(|_| anyhow!("{text:?} is not a number"))
    }

    fn check_mark(&mut self, text: &str, mark: char) -> Result<()> {
        match self.mark {
            Some(earlier) if earlier != mark => {
                bail!(
                    "{text:?} has {mark:?} where earlier numbers have {earlier:?}; use one decimal mark and no thousands separators"
                )
            }
            // Semicolons are what a spreadsheet uses when its decimal mark is the comma.
            None if mark == ',' && self.delimiter != b';' && could_be_thousands(text) => {
                bail!(
                    "the comma in {text:?} could be a decimal mark or a thousands separator; use a decimal point"
                )
            }
            _ => self.mark = Some(mark),
        }
        Ok(())
    }
}

fn could_be_thousands(text: &str) -> bool {
    text.trim_start_matches(['-', '+', '−']).split_once(',').is_some_and(|(whole, rest)| {
        (1..=3).contains(&whole.len()) && !whole.starts_with('0') && rest.len() == 3
    })
}
