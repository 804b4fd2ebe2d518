/// Why a question has no answer, in words for the user.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(pub(crate) String);

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn unknown<'a>(what: &str, name: &str, valid: impl Iterator<Item = &'a str>) -> Self {
        let valid: Vec<&str> = valid.filter(|valid| !valid.is_empty()).take(100).collect();
        let name: String = name.chars().take(80).collect();
        let nearest =
            valid.iter().min_by_key(|valid| strsim::damerau_levenshtein(&valid.to_lowercase(), &name.to_lowercase()));
        Self(match nearest {
            Some(nearest) => {
                format!("this sweep has no {what} {name:?}; the nearest is {nearest:?} (it has: {})", valid.join(", "))
            }
            None => format!("this sweep has no {what} {name:?}, nor any other"),
        })
    }
}
