//! The folder or bucket that holds a store's pieces.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use bytes::Bytes;
use futures::TryStreamExt;
use object_store::aws::AmazonS3Builder;
use object_store::local::LocalFileSystem;
use object_store::prefix::PrefixStore;
use object_store::{ObjectStore, ObjectStoreExt, RetryConfig};
use semsweep_grid::blob::MARKER;
use semsweep_grid::blob::piece_path;
use semsweep_grid::key::PieceHash;

use crate::db::{Database, Lock};
use crate::{Error, Result};

pub struct Artifacts {
    objects: Box<dyn ObjectStore>,
    place: String,
    folder: Option<PathBuf>,
}

impl Artifacts {
    pub(crate) async fn open(db: &Database, given: Option<&str>) -> Result<Self> {
        let setup = |error: std::io::Error| Error::Setup(format!("the artifacts' folder: {error}"));
        // Beside a SQLite file the place is kept relative, so that a study's folder can be moved.
        let file = db.location.file().map(|file| file.canonicalize()).transpose().map_err(setup)?;
        let home = file.as_deref().and_then(Path::parent);
        let as_recorded = |place: &str| -> Result<String> {
            if place.contains("://") {
                return Ok(place.into());
            }
            let path = std::path::absolute(place).map_err(setup)?;
            Ok(home.and_then(|home| path.strip_prefix(home).ok()).unwrap_or(&path).to_string_lossy().into_owned())
        };

        let mut sql = db.write(Lock::Exclusive).await?;
        let (id, recorded) = (sql.setting("store").await?.unwrap_or_default(), sql.setting("artifacts").await?);
        let place = match (given, &recorded, file.as_deref().and_then(Path::file_name)) {
            (Some(given), ..) => as_recorded(given)?,
            (None, Some(recorded), _) => recorded.clone(),
            (None, None, Some(name)) => format!("{}.artifacts", name.to_string_lossy()),
            (None, None, None) => as_recorded("semsweep.artifacts")?,
        };
        // What lies beside a SQLite file is its own, even if it was emptied or is left from a deleted database.
        let is_beside = given.is_none() && !place.contains("://") && Path::new(&place).is_relative();
        let artifacts = Self::at(&place, home)?;
        let marker = artifacts.read(MARKER).await?.map(|bytes| String::from_utf8_lossy(&bytes).trim().to_owned());
        match (marker, &recorded) {
            (Some(marker), _) if marker == id => {}
            (Some(_), _) if !is_beside => {
                return Err(Error::Setup(format!(
                    "{} holds the artifacts of another store; choose another --artifacts",
                    artifacts.place
                )));
            }
            (None, Some(recorded)) if !is_beside => {
                return Err(Error::Setup(format!(
                    "{} does not hold this store's artifacts, which were first put in {recorded}. All that use one \
                     database must share them: give --artifacts a shared folder or s3://… . If they are lost for good, \
                     write {id} into a file {MARKER} there, and they will be made again",
                    artifacts.place
                )));
            }
            _ => artifacts.write(MARKER, format!("{id}\n").into()).await?,
        }
        if recorded.as_ref() != Some(&place) {
            sql.set("artifacts", &place).await?;
        }
        sql.commit().await?;
        Ok(artifacts)
    }

    fn at(place: &str, home: Option<&Path>) -> Result<Self> {
        let setup = |error: &dyn std::fmt::Display| Error::Setup(format!("the artifacts in {place}: {error}"));
        match place.split_once("://") {
            Some(("s3", rest)) => {
                let (bucket, prefix) = rest.split_once('/').unwrap_or((rest, ""));
                // Workers repeat a failed transfer themselves, and tell `status` of it.
                let retry =
                    RetryConfig { max_retries: 1, retry_timeout: Duration::from_secs(5), ..RetryConfig::default() };
                let s3 = AmazonS3Builder::from_env()
                    .with_bucket_name(bucket)
                    .with_retry(retry)
                    .build()
                    .map_err(|error| setup(&error))?;
                Ok(Self { objects: Box::new(PrefixStore::new(s3, prefix)), place: place.into(), folder: None })
            }
            Some(_) => Err(setup(&"they go in a folder or in s3://bucket/prefix")),
            None => {
                let folder = home.unwrap_or(Path::new("")).join(place);
                std::fs::create_dir_all(&folder).map_err(|error| setup(&error))?;
                let objects =
                    LocalFileSystem::new_with_prefix(&folder).map_err(|error| setup(&error))?.with_fsync(true);
                Ok(Self { objects: Box::new(objects), place: folder.display().to_string(), folder: Some(folder) })
            }
        }
    }

    /// Where a worker in this process can read the pieces without asking.
    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    fn fault(&self, name: &str, error: &object_store::Error) -> Error {
        let cause = std::iter::successors(Some(error as &dyn std::error::Error), |error| error.source()).last();
        Error::Unavailable(format!("{}/{name}: {}", self.place, cause.unwrap_or(error)))
    }

    async fn read(&self, name: &str) -> Result<Option<Bytes>> {
        match async { self.objects.get(&name.into()).await?.bytes().await }.await {
            Err(object_store::Error::NotFound { .. }) => Ok(None),
            outcome => outcome.map(Some).map_err(|error| self.fault(name, &error)),
        }
    }

    async fn write(&self, name: &str, data: Bytes) -> Result<()> {
        self.objects.put(&name.into(), data.into()).await.map(drop).map_err(|error| self.fault(name, &error))
    }

    pub(crate) async fn get(&self, hash: PieceHash) -> Result<Option<Bytes>> {
        self.read(&piece_path(hash)).await
    }

    pub(crate) async fn put(&self, hash: PieceHash, data: Bytes) -> Result<()> {
        self.write(&piece_path(hash), data).await
    }

    pub(crate) async fn has(&self, hash: PieceHash) -> Result<bool> {
        match self.objects.head(&piece_path(hash).into()).await {
            Err(object_store::Error::NotFound { .. }) => Ok(false),
            outcome => outcome.map(|_| true).map_err(|error| self.fault(&piece_path(hash), &error)),
        }
    }

    pub(crate) async fn delete(&self, hash: PieceHash) -> Result<()> {
        match self.objects.delete(&piece_path(hash).into()).await {
            Err(object_store::Error::NotFound { .. }) => Ok(()),
            outcome => outcome.map_err(|error| self.fault(&piece_path(hash), &error)),
        }
    }

    /// Pieces with their sizes. Other files are not ours to touch.
    pub(crate) async fn older_than(&self, age: Duration) -> Result<Vec<(PieceHash, u64)>> {
        let old = |object: object_store::ObjectMeta| {
            let hash = object.location.filename().and_then(|name| name.parse().ok());
            let is_old = SystemTime::from(object.last_modified).elapsed().is_ok_and(|elapsed| elapsed > age);
            std::future::ready(Ok(hash
                .filter(|&hash| is_old && piece_path(hash) == object.location.as_ref())
                .map(|hash| (hash, object.size))))
        };
        self.objects.list(None).try_filter_map(old).try_collect().await.map_err(|error| self.fault("", &error))
    }
}
