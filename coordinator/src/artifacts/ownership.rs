//! Telling a database from its copies, which name the same artifacts.
//!
//! The artifacts are in *areas*: the top of their place, and a folder `copies/NAME/` for each copy that has written
//! any. An area's file `owner` names the one database that may write and delete there. Any may read it.

use serde::{Deserialize, Serialize};

use super::finding::Located;
use super::place::Place;
use crate::Result;
use crate::db::{Database, Lock};

const OWNER: &str = "owner";
/// The setting that lists the areas of the copies that this database is or comes from, with a blank between.
const AREAS: &str = "artifact_areas";
const PREDATES_OWNERS: &str = "artifacts_predate_owners";
const SUFFIX: &str = ".artifacts";

/// A database is its former self if either its address or its fingerprint is the same.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Owner {
    /// What a backup that is restored in its place has too.
    address: String,
    /// What it keeps when it is renamed.
    fingerprint: String,
    /// The place's name when this was written.
    place: String,
    /// Whether it has artifacts from before owners were recorded, so that an area without one may be another's.
    #[serde(skip)]
    predates_owners: bool,
}

impl Owner {
    pub async fn of(db: &Database, Located { place, name, .. }: &Located) -> Result<Self> {
        // A link, or a path through `..`, may lead to the folder of a file with the same name.
        let beside = db.location.file().and_then(|file| Some(file.canonicalize().ok()?.parent()?.join(name)));
        let real = place.folder.as_ref().and_then(|folder| folder.canonicalize().ok());
        let (address, fingerprint) = db.identity(!name.starts_with('/') && real.is_some() && real == beside).await?;
        let predates_owners = db.read().await?.setting(PREDATES_OWNERS).await?.is_some();
        Ok(Self { address, fingerprint, place: name.clone(), predates_owners })
    }

    pub async fn owns(&self, place: &Place, area: &str) -> Result<bool> {
        Ok(self.is_same_as(read(place, area).await?.as_ref()))
    }

    fn is_same_as(&self, recorded: Option<&Self>) -> bool {
        let has_its_name = self.place.strip_suffix(SUFFIX) == Some(&self.address);
        match recorded {
            // The last case is a folder that was copied or renamed to go with this file.
            Some(owner) => {
                owner.address == self.address
                    || owner.fingerprint == self.fingerprint
                    || has_its_name && owner.place != self.place && !owner.place.starts_with('/')
            }
            None => has_its_name || !self.predates_owners,
        }
    }

    pub async fn claim(&self, place: &Place, area: &str) -> Result<()> {
        place.write_line(&format!("{area}{OWNER}"), &serde_json::to_string(self).unwrap_or_default()).await
    }
}

async fn read(place: &Place, area: &str) -> Result<Option<Owner>> {
    Ok(place.read_line(&format!("{area}{OWNER}")).await?.and_then(|line| serde_json::from_str(&line).ok()))
}

/// The areas that a database reads, the top one first.
pub(super) async fn areas(db: &Database) -> Result<Vec<String>> {
    let copies = db.read().await?.setting(AREAS).await?.unwrap_or_default();
    Ok(std::iter::once("").chain(copies.split_whitespace()).map(String::from).collect())
}

/// The area that a database writes to. A copy gets a new one.
pub(super) async fn own_area(db: &Database, located: &Located, me: &Owner) -> Result<String> {
    let (place, known) = (&located.place, areas(db).await?);
    for area in &known {
        let owner = read(place, area).await?;
        if me.is_same_as(owner.as_ref()) {
            if owner.is_none_or(|owner| Owner { predates_owners: me.predates_owners, ..owner } != *me) {
                me.claim(place, area).await?;
            }
            return Ok(area.clone());
        }
    }
    // Processes that start together on one copy arrive at the same name.
    let area = format!("copies/{}/", &semsweep_jobs::key::PieceHash::of(&(&me.fingerprint, &known)).to_string()[..16]);
    me.claim(place, &area).await?;
    let mut sql = db.write(Lock::Exclusive).await?;
    let listed = sql.setting(AREAS).await?.unwrap_or_default();
    if !listed.contains(&area) {
        sql.set(AREAS, format!("{listed} {area}").trim()).await?;
    }
    sql.commit().await?;
    let what = match read(place, "").await? {
        Some(_) => "is a copy of the database that owns",
        None => {
            "may be a copy, for all that release 0.1.0 recorded. If it is the original, `semsweep gc --adopt` gives it"
        }
    };
    tracing::warn!("{} {what} {}. It reads the artifacts there, and keeps its own in {area}", db.location, place.shown);
    Ok(area)
}
