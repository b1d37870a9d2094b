"""A clean log, and logs that must be refused."""

from kurs import book

HEADER = "episode,state,action,reward,next_state,terminated\n"
SHORT = "episode,state,action,reward,terminated\n"
CLEAN = f"""{HEADER}\
1,düşük,order,-4.5,high,false
1,high,wait,1458.25,مرتفع,true
2,high,order,-2000,düşük,false
2,düşük,wait,0.125,high,false
10,düşük,wait,3,düşük,true
"""


def rewarded(separator, *rewards):
    rows = [separator.join([str(i), "a", "x", f'"{r}"', "1"]) for i, r in enumerate(rewards)]
    return SHORT.replace(",", separator) + "\n".join(rows)


MISTAKES = [
    ("reward,", "profit,", r"row 3: there is no column 'reward'.*'profit'.*columns=\{'reward'"),
    (",terminated", ",done", "row 3: there is no column 'terminated'.*{'terminated': None}"),
    ("next_state", "Reward", "row 3: columns 4 and 5 are both headed 'reward'"),
    ("-2000", "", "row 7: the reward is empty"),
    ("-2000", "n/a", "row 7: the reward “n/a” is not a number"),
    ("-2000", "inf", "row 7: the reward “inf” is not a number"),
    ("-2000", "1e300", "row 7: the reward must be from"),
    ("-4.5", "-4,5", "row 5: there are more cells than headings"),
    ("high,order", "high,", "row 7: the action is empty"),
    ("order,-2000", ",", "row 7: the action and the reward are empty"),
    ("\n2,high", "\n,high", "row 7: the episode is empty"),
    ("düşük,true\n", "düşük,true\nTotal,,,-543,,", "row 10: the state is empty.*total"),
    ("0.125,high,false", "0.125,high,maybe", "row 8: terminated must be .* not 'maybe'"),
    ("0.125,high,false", "0.125,high", "row 8: terminated is empty"),
    ("-4.5,high,false", "-4.5,high,true", "row 6: this episode has already ended, since row 5"),
    ("2,düşük", "2,high", "row 8: the state is 'high', but .* in row 7, led to 'düşük'"),
    ("wait,3", "Wait,3", "row 9: the action 'Wait' differs only in capitals.*'wait' in row 6"),
    ("10,düşük", "10,DÜŞÜK", "differs only in capitals"),
    ("10,düşük", '10,"düşük', 'row 9: a " opens a cell and is never closed'),
]


UNREADABLE = [
    ("", {}, "is empty"),
    (HEADER, {}, "no rows"),
    (HEADER + "\n,,,,,\n", {}, "no rows"),
    (SHORT + "1,a,x,1,\n1,a,,,", {}, "row 2: terminated is empty"),
    ("step," + SHORT + "1,1,a,x,1,0\n1,1,a,x,1,1", {}, "row 3: row 2 has the same episode and"),
    (SHORT + "A,a,x,1,0\na,a,x,1,1", {}, "row 3: the episode 'a' differs only in capitals"),
    ("Shop\nGün;Stok;Kâr\n1;2;3", {}, "row 2: .* The headings are 'Gün', 'Stok', 'Kâr'"),
    (",Week,Stock\n0,May,low\n", {}, "row 1: .* The headings are 'Week', 'Stock'"),
    (",,Week,Stock\na,b,May,low\n", {}, "row 1: .* The headings are 'Week', 'Stock'"),
    (",,Shop\nWeek,Stock,\nMay,3,4", {}, "row 2: .* The headings are 'Week', 'Stock'"),
    (SHORT + "1,a,x,1,0\n2,a,x,1,0", {}, "row 2: each episode has one row.*one_step=True"),
    (
        CLEAN,
        {"reward_range": (-5, 2000)},
        "row 4: the reward must be from -5 to 2000, not -2000",
    ),
    (CLEAN, {"reward_range": (200, 0)}, "reward_range must give the lower end first"),
    (CLEAN, {"reward_range": 200}, "reward_range must have shape"),
    (CLEAN, {"one_step": "yes"}, "one_step must be"),
    (CLEAN.encode("utf-16"), {}, "not utf-8 text"),
    (CLEAN.encode("utf-16-le"), {}, "not utf-8 text"),
    (rewarded(",", *range(2000)).encode() + b"\n0,d\xfc,x,1,1", {}, "not utf-8 text"),
    (CLEAN, {"columns": {"stat": "x"}}, "'stat' is not one of these"),
    (CLEAN, {"columns": {"probability": "p"}}, "no column 'p'"),
    (CLEAN, {"columns": {"reward": None}}, "cannot leave out reward"),
    (CLEAN, {"columns": {"state": "action", "action": "action"}}, "one heading to two"),
    (CLEAN, {"columns": ["state"]}, "columns must be"),
    (CLEAN, {"discount": 90}, "discount must be"),
    (CLEAN, {"decimal": ";"}, "decimal must be"),
    (CLEAN, {"layout": book.cliff()}, "layout must be"),
]
