//! Making a relevance dataset in PhraseRel's layout.

mod candidates;
mod classify;
mod tables;

pub use candidates::{read_queries, take_sheet};
pub use classify::{Classified, classify_sheets};
pub use semsweep_kinds::sheet::{DOCUMENTS_A_QUERY, SheetRow};
pub use tables::PAIR_COLUMNS;
