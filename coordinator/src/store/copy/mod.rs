//! Copying a revision between stores.

mod dump;
mod jobs;
mod parts;
mod restore;
