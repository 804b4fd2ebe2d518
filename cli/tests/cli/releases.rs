//! What earlier releases wrote and promised. Nothing in `tests/releases/` is ever edited; a release adds a folder.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use prost::Message;

use crate::lab::*;

fn releases() -> Vec<PathBuf> {
    let found = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/releases")).unwrap();
    found.map(|entry| entry.unwrap().path()).sorted().collect()
}

fn opens_and_extends(lab: &Lab, release: &Path) {
    let run = |line: &str| lab.output(&format!("SEMSWEEP_DRILL_CHUNK_TOKENS=4194304 {line}"), true);
    for (command, file) in [
        ("results study", "results.csv"),
        ("results imported", "imported.csv"),
        ("results study --items --where dataset=words", "items.csv"),
    ] {
        let (found, expected) = (lab.rows(command), parse(&std::fs::read_to_string(release.join(file)).unwrap()));
        assert_eq!(found.len(), expected.len());
        assert!(
            found
                .iter()
                .zip(&expected)
                .all(|(found, expected)| expected.iter().all(|(column, value)| found[column] == *value)),
            "{command}"
        );
    }
    assert_eq!(
        ["model=sgns", "svd=3", "model=count,svd=false,collocations=false"]
            .map(|model| lab.rows(&format!("neighbours study {model} n1")).len()),
        [10; 3]
    );
    has(&lab.ok("check"), &["Faults: 0"]);
    for row in lab.rows("results study").iter().chain(&lab.rows("results imported")) {
        assert!(lab.count(&format!("SELECT COUNT(*) FROM results WHERE id = '{}'", row["id"])) > 0);
    }

    let (jobs, attempts) = (lab.jobs("true"), lab.count("SELECT CAST(SUM(attempt) AS BIGINT) FROM jobs"));
    lab.write("study.toml", lab.read("study.toml") + "[[grid]]\nfreq = 'n'\n");
    has(&run("run study.toml").0, &["ada/study@2"]);
    assert_eq!(
        [lab.jobs("true") - jobs, lab.count("SELECT CAST(SUM(attempt) AS BIGINT) FROM jobs") - attempts],
        [2, 2]
    );
    has(&run("run unfinished.toml").1, &["going on from"]);
}

fn lab_with(release: &Path, lab: Lab) -> Lab {
    files(release.into()).iter().for_each(|file| {
        lab.write(file.strip_prefix(release).unwrap().to_str().unwrap(), std::fs::read(file).unwrap())
    });
    lab
}

#[test]
fn each_releases_sqlite_store_opens_and_its_sweep_grows_without_old_work() {
    releases().iter().for_each(|release| opens_and_extends(&lab_with(release, Lab::new()), release));
}

#[test]
#[ignore = "needs Postgres"]
fn each_releases_postgres_dump_does_too() {
    for release in releases() {
        let lab = lab_with(&release, Lab::on_postgres());
        let server = lab.postgres.as_ref().unwrap();
        let mut psql = std::process::Command::new("psql");
        psql.args([
            &server.url("postgres"),
            "-qv",
            "ON_ERROR_STOP=1",
            "-c",
            "CREATE DATABASE lab",
            "-c",
            "\\c lab",
            "-f",
        ])
        .arg(lab.path("postgres.sql"));
        assert!(psql.output().unwrap().status.success());
        opens_and_extends(&lab, &release);
    }
}

fn commands(lab: &Lab, command: &str, lines: &mut BTreeSet<String>) {
    let help = lab.ok(&format!("{command} -h"));
    let flags =
        help.lines().filter(|line| line.trim_start().starts_with('-') && line.len() - line.trim_start().len() <= 6);
    let flags = flags.flat_map(|line| {
        line.split([' ', ',']).filter(|word| !word.is_empty()).take_while(|word| word.starts_with('-'))
    });
    lines.extend(flags.map(|flag| format!("command{command} {flag}")));
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    for name in listed
        .filter(|line| !line.starts_with("   "))
        .filter_map(|line| line.split_whitespace().next())
        .filter(|name| *name != "help")
    {
        commands(lab, &format!("{command} {name}"), lines);
    }
}

fn protocol() -> Vec<String> {
    let (file, mut lines) =
        (prost_types::FileDescriptorSet::decode(semsweep_proto::DESCRIPTORS).unwrap().file.remove(0), Vec::new());
    for (service, method) in
        file.service.iter().flat_map(|service| service.method.iter().map(|method| (service.name(), method)))
    {
        let streams = [method.client_streaming(), method.server_streaming()];
        lines.push(format!(
            "rpc {service}.{} {} {} {streams:?}",
            method.name(),
            method.input_type(),
            method.output_type()
        ));
    }
    for (message, field) in
        file.message_type.iter().flat_map(|message| message.field.iter().map(|field| (message.name(), field)))
    {
        lines.push(format!(
            "field {message}.{} {} {:?} {:?}{}",
            field.name(),
            field.number(),
            field.label(),
            field.r#type(),
            field.type_name()
        ));
    }
    let enums = file.message_type.iter().flat_map(|message| &message.enum_type).chain(&file.enum_type);
    lines.extend(enums.flat_map(|names| &names.value).map(|value| format!("enum {} {}", value.name(), value.number())));
    lines
}

/// It leaves today's interface in `target/tmp/interface.txt`, for the next release's folder.
#[test]
fn every_command_flag_column_key_route_and_method_of_a_release_is_still_there() {
    let (lab, mut lines) = (Lab::new(), BTreeSet::from_iter(protocol()));
    commands(&lab, "", &mut lines);
    lab.ok("run s.toml");
    lab.token("a", "admin");
    let model = &lab.rows("results s")[0]["id"];
    let tables = [
        "results s",
        "results s --items",
        "status",
        "token list",
        "select s --on words",
        "select s --on words --method cv",
        "ablate s --on words",
        "ablate s --on words --effects freq",
        "transfer s --from words --to phrases",
        "compare s --on words",
        "compare s --on words MODEL MODEL,window=3",
        "mrds s --on words",
        "neighbours s MODEL n1",
        "similarity s MODEL n1 n2",
    ];
    for command in tables {
        lines.extend(
            lab.rows(&command.replace("MODEL", model))[0].keys().map(|column| format!("column {command}: {column}")),
        );
    }
    let names = lines.iter().filter_map(|line| line.strip_prefix("column results s: ")).chain([
        "owner",
        "sweep",
        "revision",
        "newest",
        "parameters",
    ]);
    let in_view = names.filter(|name| {
        lab.count(&format!("SELECT COUNT(*) FROM pragma_table_info('results') WHERE name = '{name}'")) == 1
    });
    lines.extend(in_view.map(|name| format!("view results.{name}")).collect_vec());
    lines.extend(semsweep_web::ROUTES.iter().map(|(method, path)| format!("route {method} {path}")));
    for parameter in semsweep_grid::parameters() {
        let values = if let semsweep_grid::settings::Kind::Choice(values) = parameter.kind { values } else { &["…"] };
        lines.extend(values.iter().map(|value| format!("key {} = {value}", parameter.name)));
    }
    std::fs::write(Path::new(env!("CARGO_TARGET_TMPDIR")).join("interface.txt"), lines.iter().join("\n") + "\n")
        .unwrap();
    for release in releases() {
        let promised = std::fs::read_to_string(release.join("interface.txt")).unwrap();
        assert_eq!(promised.lines().filter(|line| !lines.contains(*line)).collect_vec(), [""; 0]);
    }
}
