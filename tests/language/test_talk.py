import pytest

from companion.language import talk


@pytest.mark.parametrize(
    ("answer", "texts"),
    [
        (True, "yes|Yes, please!|ok do it|yes forget it|好的|嗯嗯|對|确定|删吧"),
        (False, "no|No thanks|nope, keep it|don't|不要|算了|别删|不用了"),
        (None, "yesterday was fun|no idea what to eat|sure?|好累|不知道|"),
    ],
)
def test_only_a_whole_yes_or_no_confirms(answer, texts):
    assert [text for text in texts.split("|") if talk.read_confirmation(text) is not answer] == []


@pytest.mark.parametrize(
    ("test", "yes", "no"),
    [
        (
            talk.is_question,
            "where is my key|really?|do you like me|我住在哪|今天幾號|你好吗|是不是下雨了",
            "what a day|when I was small|I did it|没什么|我什么都吃|不知道怎么办",
        ),
        (
            talk.is_question,
            "how often do I water it|whose car is that|when am I off|how late was the train",
            "how cool is that|did it at 11 today|did it! new job",
        ),
        (
            talk.is_question,
            "我有几块奖牌|我学了几年|年假还剩几天|我的车多长|我是早班还是晚班|我吃不吃辣|快递到了没|我的职业是",
            "买了几个苹果|好几天没睡|这几天很忙|钥匙在茶几上|多大点事|还是算了|他动不动就生气|还没想好去不去",
        ),
        (
            talk.is_greeting,
            "Hi!|hello there 👋|good morning|你好呀|早安~",
            "hi, my build broke|history|早就说了",
        ),
        (
            talk.is_farewell,
            "bye|ok, good night!|see you tomorrow|晚安|我先睡了",
            "night shifts hurt|再见到他",
        ),
    ],
)
def test_kinds_of_message_are_told_apart(test, yes, no):
    assert [text for text in f"{yes}|{no}".split("|") if test(text)] == yes.split("|")
