//! The name of one file.

use std::{fmt, str::FromStr};

use super::Ending;
use crate::{Error, ErrorCode, Metric, Result};

/// One ending in one metric, named like `KRPvKR.wdl`. A distance is only read together with its WDL table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TableId {
    pub ending: Ending,
    pub metric: Metric,
}

impl TableId {
    pub(crate) fn missing(self) -> Error {
        Error::new(ErrorCode::MissingTable, format!("The table {self} is not there.")).in_table(self)
    }
}

impl fmt::Display for TableId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.ending, self.metric)
    }
}

impl FromStr for TableId {
    type Err = Error;

    fn from_str(text: &str) -> Result<TableId> {
        let invalid = || Error::new(ErrorCode::InvalidMaterial, "A table is named like KRPvKR.dtz.");
        let (ending, metric) = text.rsplit_once('.').ok_or_else(invalid)?;
        Ok(TableId { ending: ending.parse()?, metric: metric.parse()? })
    }
}
