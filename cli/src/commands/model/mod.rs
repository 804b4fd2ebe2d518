//! The commands that use one model with all its words.

mod export;
mod neighbours;
mod similarity;

use anyhow::{Context, Result, bail};
pub use export::Export;
use itertools::Itertools;
pub use neighbours::Neighbours;
use semsweep_grid::parameter::{OPERATOR, SIMILARITY};
use semsweep_grid::settings::Settings;
use semsweep_grid::whole::Whole;
use semsweep_grid::work::Output;
use semsweep_proto::{ModelRequest, Revision};
use semsweep_semantics::count::Axes;
use semsweep_semantics::dataset::Role;
use semsweep_semantics::dense::{Factors, Vectors};
use semsweep_semantics::model::{Basis, Model};
use semsweep_semantics::score::{self, Measure};
use semsweep_semantics::{Tag, Word};
use semsweep_worker::{Failure, LentFiles, Reader};
pub use similarity::Similarity;
use strum::VariantNames;

use super::worker::Resources;
use crate::local_worker::LocalWorker;
use crate::progress;
use crate::reading::Reading;
use crate::session::Session;
use semsweep_study::stored::Stored;
use semsweep_study::sweep_name;

#[derive(clap::Args)]
struct Named {
    #[command(flatten)]
    reading: Reading,
    /// An id from `results` or `select`, KEY=VALUE pairs with commas between, or an id and then pairs that change it
    model: String,
}

#[derive(clap::Args)]
struct Composing {
    /// How a phrase is composed. It need not be in the sweep [default: the model's, or add]
    #[arg(long)]
    operator: Option<String>,
    /// What each word of a phrase is, which gives its tag [default: as in the sweep's datasets of that length]
    #[arg(long, value_name = "ROLE,…", value_delimiter = ',', value_parser = role)]
    roles: Vec<Role>,
}

fn role(text: &str) -> Result<Role, String> {
    text.trim().to_lowercase().parse().map_err(|_| semsweep_grid::unknown("role", text, Role::VARIANTS))
}

struct Chosen {
    model: Model,
    /// Those that are a measure's.
    settings: Settings,
    roles: Vec<Vec<Role>>,
}

impl Named {
    async fn load(&self, session: &Session) -> Result<Chosen> {
        let study = self.reading.load(&session.client).await?;
        if study.revision.imported {
            bail!("{} was imported: it has only scores, and no vectors", study.revision);
        }
        let (row, settings) = study.named_space(&self.model)?;
        let whole = whole(session, &study.revision, study.space_key(row)).await?;
        let basis = Stored::new(&session.client).load(|reader| basis(reader, &whole))?;
        Ok(Chosen { model: Model { basis, space: whole.space }, settings, roles: whole.roles })
    }
}

/// A sweep counts only the rows that it scores, so the first use of a count space waits for the others.
async fn whole(session: &Session, revision: &Revision, space: &str) -> Result<Whole> {
    let request = &ModelRequest { sweep: Some(sweep_name(&revision.to_string())), space: space.into() };
    let ask = async || {
        let reply = session.client.call(|link| async move { link.sweeps().model(request.clone()).await }).await?;
        let json = Some(reply.into_inner().model).filter(|json| !json.is_empty());
        json.map(|json| serde_json::from_str(&json))
            .transpose()
            .context("this model is a later release's; upgrade this one")
    };
    if let Some(whole) = ask().await? {
        return Ok(whole);
    }
    let ended = match &session.store {
        Some(store) => {
            let worker =
                LocalWorker::new(session, store, LentFiles::default(), &Resources::default().options(None)?).await?;
            worker.work_on(session, revision).await?.context("stopped; the same command goes on from here")?
        }
        None => progress::follow(session, revision, |_, _| false).await?,
    };
    let why = ended.failures.iter().map(|failure| &failure.error).chain(&ended.waiting).join("; ");
    ask().await?.with_context(|| format!("the jobs for this model's whole vocabulary did not finish: {why}"))
}

fn basis(reader: &Reader, whole: &Whole) -> Result<Basis, Failure> {
    let unknown = || Failure::Other("this model is a later release's; upgrade this one".into());
    if let Some(file) = &whole.file {
        return Ok(Basis::Dense(Vectors::read(reader.stream(file)).map_err(|error| reader.cause(error))?.vectors));
    }
    let [Output::Vocabulary(vocabulary), rest @ ..] = &whole.parts[..] else { return Err(unknown()) };
    let axes = Axes::whole(&reader.read(&vocabulary.blob)?, whole.dimensionality);
    Ok(match rest {
        [Output::Trained(model)] => Basis::Dense(reader.read::<Vectors>(model)?.within(&axes)),
        [Output::Stripes(stripes)] => Basis::Counts(axes.into(), reader.stripes(stripes)?, whole.radius),
        [Output::Stripes(stripes), Output::Factors(factors)] => {
            Basis::Dense(reader.read::<Factors>(factors)?.project(&axes, &reader.stripes(stripes)?)?)
        }
        _ => return Err(unknown()),
    })
}

impl Chosen {
    /// A text that the model has as one term, such as `route 66`, is one word.
    fn phrase(&self, text: &str, composing: &Composing) -> Vec<Word> {
        let whole = Word::parse(text.trim_ascii());
        let has_it = || self.model.basis.terms([&whole]).into_iter().flatten().any(|term| term.text.contains(' '));
        let is_composed = composing.operator.is_some() || composing.roles.len() > 1;
        if !is_composed && has_it() { vec![whole] } else { text.split_ascii_whitespace().map(Word::parse).collect() }
    }

    fn composition(&self, phrase: &[Word], composing: &Composing) -> Result<(Vec<Role>, Measure)> {
        let mut settings = self.settings.clone();
        if let Some(operator) = &composing.operator {
            settings.0.insert(OPERATOR.name.into(), OPERATOR.canonical(operator)?);
        }
        let similarity = settings.get(&SIMILARITY)?.unwrap_or(score::Similarity::Cos);
        let measure = Measure { composition: settings.composition()?, similarity };
        let by_tag = |word: &Word| if word.tag == Some(Tag::V) { Role::Verb } else { Role::Word };
        let roles = match self.roles.iter().filter(|roles| roles.len() == phrase.len()).all_equal_value() {
            _ if !composing.roles.is_empty() => composing.roles.clone(),
            Ok(roles) => roles.clone(),
            Err(_) if phrase.len() == 3 => vec![Role::Subject, Role::Verb, Role::Object],
            Err(_) => phrase.iter().map(by_tag).collect(),
        };
        Ok((roles, measure))
    }
}
