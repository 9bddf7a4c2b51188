"""Comparisons between groups of users, and between categories of topics."""

from tagspread.posterior.share_tables import (
    DRAW,
    MECHANISM_SHARES,
    SEEN_SHARE,
    SHARE_CHECKS,
    SOCIAL_SHARE,
    estimate,
)
from tagspread.warehouse.declaration import Column, Table
from tagspread.windows.tables import TOPIC

_GROUP = (
    Column("attribute", "varchar", "A column of the table of users, or `community`."),
    Column("value", "varchar", "The value of it that the group's members share."),
)
_EVERYONE = (
    Column("attribute", "varchar", "As in `group_shares`, or `all` for everyone."),
    Column("value", "varchar", "As in `group_shares`, or `all` for everyone."),
)

USER_COMMUNITIES = Table(
    "user_communities",
    "One row per ego: the groups that the model finds from who follows whom.",
    key=("user_id",),
    columns=(
        Column("user_id", "varchar", "The ego.", holds="user"),
        Column("community", "varchar", "Their half of the follow graph, `1` being the larger."),
        Column("niche", "integer", "Their small, dense group, numbered from the largest."),
    ),
)

GROUP_SHARES = Table(
    "group_shares",
    "One row per fitted topic and group with an explained adoption. Each attribute has a fit of its"
    " own, in which its groups may differ. Intervals take the group's adopters as a sample, so they"
    " are wider than those of `topics`.",
    key=("topic", "attribute", "value"),
    columns=(
        TOPIC,
        *_GROUP,
        Column("adopters", "bigint", "The group's explained adoptions."),
        *MECHANISM_SHARES,
        *SOCIAL_SHARE,
        SEEN_SHARE,
        Column("rhat", "double", "R-hat of the attribute's fit. Do not rely on it above 1.05."),
    ),
    checks=SHARE_CHECKS,
)

GROUP_CONTRASTS = Table(
    "group_contrasts",
    "One row per fitted topic and two groups of one attribute: how far their social shares differ.",
    key=("topic", "attribute", "first", "second"),
    columns=(
        TOPIC,
        _GROUP[0],
        Column("first", "varchar", "One value of the attribute."),
        Column("second", "varchar", "Another, which sorts after it."),
        *estimate("difference", "The first group's `social` less the second's."),
    ),
)

GROUP_DRAWS = Table(
    "group_draws",
    "One row per row of `group_shares` and posterior draw, for comparisons of your own.",
    key=("topic", "attribute", "value", "draw"),
    columns=(TOPIC, *_GROUP, *DRAW),
)

CATEGORY_SHARES = Table(
    "category_shares",
    "One row per category of topics and group of users: the shares among all its adoptions, so that"
    " larger topics count for more. Intervals are for these topics, and not for others like them.",
    key=("category", "attribute", "value"),
    columns=(
        Column("category", "varchar", "A category in the settings, or `all` for every topic."),
        *_EVERYONE,
        Column("topics", "bigint", "Its fitted topics in which the group has an adoption."),
        Column("adopters", "bigint", "The group's explained adoptions of them."),
        *MECHANISM_SHARES,
        *SOCIAL_SHARE,
    ),
)

CATEGORY_CONTRASTS = Table(
    "category_contrasts",
    "One row per group of users and two categories: how far the categories' social shares differ.",
    key=("attribute", "value", "first", "second"),
    columns=(
        *_EVERYONE,
        Column("first", "varchar", "One category."),
        Column("second", "varchar", "Another, which sorts after it."),
        *estimate("difference", "The first category's `social` less the second's."),
    ),
)
