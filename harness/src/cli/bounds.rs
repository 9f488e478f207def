//! The flags of `generate` that give the bounds which a greeting can. The kinds name them.

use std::ffi::OsString;

use clap::{Arg, ArgAction, ArgMatches, CommandFactory, FromArgMatches, value_parser};
use itertools::Itertools;

use super::args::{Cli, Command};
use super::flags::{name, setting};
use crate::kind::registry::Registry;
use crate::kind::scope::{Form, Scope};

const GENERATE: &str = "generate";
const RULE: &str = "rule";

fn declared(registry: &Registry) -> impl Iterator<Item = (&'static str, &'static str)> {
    registry.kinds.iter().flat_map(|kind| kind.bounds).copied().unique_by(|&(bound, _)| bound)
}

/// The whole command line, for these kinds.
pub fn command(registry: &Registry) -> clap::Command {
    let flags = declared(registry).map(|(bound, help)| {
        let flag = Arg::new(bound).long(bound.replace('_', "-")).help(help);
        match Form::of(bound) {
            Form::Most => flag.value_name("N").value_parser(value_parser!(usize)),
            Form::Flag => flag.action(ArgAction::SetTrue),
            Form::Values(_) => flag
                .value_name("NAME,…")
                .value_delimiter(',')
                .value_parser(name)
                .action(ArgAction::Append),
        }
    });
    let rule = Arg::new(RULE).long(RULE).help("Only these values of a rule (repeatable)");
    let rule = rule.value_name("NAME=VALUE,…").value_parser(setting).action(ArgAction::Append);
    Cli::command()
        .mut_subcommand(GENERATE, |it| it.next_help_heading("Bounds").args(flags).arg(rule))
}

pub fn parse(registry: &Registry, args: &[OsString]) -> Result<Command, clap::Error> {
    let matches = command(registry).try_get_matches_from(args)?;
    let mut command = Cli::from_arg_matches(&matches)?.command;
    if let (Command::Generate(args), Some(given)) =
        (&mut command, matches.subcommand_matches(GENERATE))
    {
        args.scope = scope(registry, given);
    }
    Ok(command)
}

fn scope(registry: &Registry, given: &ArgMatches) -> Scope {
    let rules = given.get_many::<(String, String)>(RULE).into_iter().flatten();
    let rules =
        rules.flat_map(|(rule, values)| values.split(',').map(|it| (rule.as_str(), it.trim())));
    let (mut scope, mut settings) = (Scope::default(), rules.collect_vec());
    for (bound, _) in declared(registry) {
        match Form::of(bound) {
            Form::Most => {
                scope =
                    given.get_one(bound).iter().fold(scope, |it, &&most| it.at_most(bound, most))
            }
            Form::Flag if given.get_flag(bound) => scope = scope.set(bound),
            Form::Flag => {}
            Form::Values(setting) => {
                let values = given.get_many::<String>(bound).into_iter().flatten();
                settings.extend(values.map(|value| (setting, value.as_str())));
            }
        }
    }
    let settings = settings.into_iter().into_group_map();
    settings.into_iter().fold(scope, |scope, (setting, values)| scope.only(setting, values))
}
