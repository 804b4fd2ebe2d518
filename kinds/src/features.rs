//! What release 0.1.0 did not have. Work that uses any of it names a feature, and so goes to no worker of that release.

pub(crate) const MORE_CORPUS_FORMATS: &str = "more corpus formats";
/// A file's layout may show only far into it, so all work on a file of vectors names this.
pub(crate) const MORE_VECTOR_FORMATS: &str = "more vector formats";
/// Other contexts, measures, similarities and dense models.
pub(crate) const MORE_MODELS: &str = "more contexts and models";

/// Other tasks and metrics.
pub(crate) const MORE_TASKS: &str = "more tasks";

/// Parts of a large file, and partitions of a large corpus's terms and counts.
pub(crate) const PARTITIONS: &str = "partitions";

pub(crate) fn more_tasks_if(is_needed: bool) -> Option<&'static str> {
    is_needed.then_some(MORE_TASKS)
}

pub(crate) fn more_models_if(is_needed: bool) -> Option<&'static str> {
    is_needed.then_some(MORE_MODELS)
}

/// For `skip_serializing_if`. Keys are hashes of JSON, so a new field is left out where it has its old meaning.
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
