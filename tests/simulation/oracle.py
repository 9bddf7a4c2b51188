"""The activity-driven model in plain Python."""

from fractions import Fraction


def plain_spread(graph, traits, timelines, rates, q, repeat, window, rng):
    """The model with sets and exact fractions: each post's tag, and each adopter's cause."""
    infected = {user: set() for user in graph}
    last_stimulus, convinced_by, causes, tagged = {}, {}, {}, []

    def lapse(user, now):
        if now - last_stimulus.get(user, now) > window:
            infected[user].clear()
            convinced_by.pop(user, None)

    for post, (author, now) in enumerate(zip(timelines.authors, timelines.times, strict=True)):
        lapse(author, now)
        if author in causes:
            chance = repeat
        elif author in convinced_by:
            chance = q + (1 - q) * rates[post]
        else:
            chance = rates[post]
        tagged.append(rng.random() < chance)
        if not tagged[-1]:
            continue
        causes.setdefault(author, (post, convinced_by.get(author, -1)))
        for user in sorted(graph.predecessors(author)):
            lapse(user, now)
            last_stimulus[user] = now
            if user in causes or user in convinced_by:
                continue
            infected[user].add(author)
            if traits.is_complex[user]:
                share = Fraction(len(infected[user]), graph.out_degree(user))
                convinced = share >= Fraction(str(traits.phi[user]))
            else:
                convinced = rng.random() < traits.beta[user]
            if convinced:
                convinced_by[user] = post
    return tagged, causes
