"""The trials as a Markdown table, with a column for each agent."""

from statistics import mean

from outrider.base.usage import Usage


def table(trials):
    agents = list(dict.fromkeys(trial.agent for trial in trials))
    return markdown_table({a: _scores([at for at in trials if at.agent == a]) for a in agents})


def markdown_table(columns):
    """Each column is a dictionary, and all have the same keys."""
    rows = [["", *columns], ["---"] * (len(columns) + 1)]
    names = next(iter(columns.values()))
    rows += [[name, *(column[name] for column in columns.values())] for name in names]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def summary(trial):
    right = trial.question.files.keys()
    cause = f" {trial.run.cause}" if trial.run.cause else ""
    return (
        f"{trial.agent}: {len(trial.files() & right)} of {len(right)} right files, "
        f"{trial.rounds} rounds, {trial.run.usage.tokens:,} tokens, {trial.run.status}.{cause}"
    )


def _scores(trials):
    """A run that failed stays in, with what it cited and spent."""
    runs = [trial.run for trial in trials]
    wanted = sum(len(trial.question.files) for trial in trials)
    cited = sum(len(t.files() & t.question.files.keys()) for t in trials)
    read = sum(len(t.files(read_only=True) & t.question.files.keys()) for t in trials)
    citations = [citation for run in runs for citation in run.citations]
    cost = sum((run.usage for run in runs), Usage()).cost
    return {
        "Right files cited": f"{cited} of {wanted}",
        "Right files cited at lines that were read": f"{read} of {wanted}",
        "Other files cited": str(sum(len(t.files() - t.question.files.keys()) for t in trials)),
        "Citations not read": f"{sum(not c.verified for c in citations)} of {len(citations)}",
        "Rounds on the critical path, mean": f"{mean(t.rounds for t in trials):.1f}",
        "Main agent's context in tokens, mean": f"{mean(t.context for t in trials):,.0f}",
        "Total tokens, mean": f"{mean(run.usage.tokens for run in runs):,.0f}",
        "Seconds, mean": f"{mean(run.seconds for run in runs):.0f}",
        "Cost of all": "unknown" if cost is None else f"${cost:.2f}",
        "Runs that called a tool": f"{sum(bool(t.calls) for t in trials)} of {len(runs)}",
        "Runs with children": f"{sum(bool(run.children) for run in runs)} of {len(runs)}",
        "Runs that completed": f"{sum(run.status == 'completed' for run in runs)} of {len(runs)}",
    }
