//! Reading stored tables.
//!
//! The bytes come from whole [`TableFiles`] or from [`Pages`] that are supplied as they are wanted. A [`CellReader`]
//! turns them into the cells of a row, and a [`RowReader`] turns those into exact values.

mod bytes;
mod cache;
mod cell_reader;
mod files;
mod pages;
mod row_reader;

pub(crate) use bytes::TableBytes;
pub(crate) use cache::Cache;
pub(crate) use cell_reader::CellReader;
pub use files::TableFiles;
pub(crate) use pages::Pages;
pub use pages::{PAGE_BYTES, Want};
pub(crate) use row_reader::RecentRows;
pub use row_reader::RowReader;
