"""Who is in a case, and whose records it holds. Guilty and innocent cases are cast alike."""

from bench.blind.world import Line, Person, World


def obtain_log(world: World, line: Line) -> None:
    chances = {"imei": 0.8, "cell": 0.85, "coordinates": 0.65, "city": 0.75, "name": 0.6}
    line.columns = {column for column, chance in chances.items() if world.rng.random() < chance}
    if not line.listed:
        line.columns.discard("name")


class Cast:
    def __init__(self, world: World) -> None:
        rng = world.rng
        self.official, self.wife, self.in_law, self.mother = (world.person() for _ in range(4))
        self.secretary, self.colleague, self.shopkeeper, self.rival = (world.person() for _ in range(4))
        self.boss, self.accountant, self.broker = (world.person() for _ in range(3))
        self.firm = world.person(f"{world.town}{rng.choice(['宏远', '鼎盛', '恒泰', '瑞丰'])}建设工程有限公司")
        self.bureau = world.person(f"{world.town}市{rng.choice(['交通运输', '水务', '城乡建设'])}局")
        self.wife.home = self.official.home
        self.strangers = [world.person() for _ in range(120)]
        self.contacts: dict[Person, list[Person]] = {}

        for staff, employer in (
            ((self.official, self.secretary, self.colleague), self.bureau),
            ((self.boss, self.accountant), self.firm),
        ):
            for person in staff:
                person.office, person.employer = employer.office, employer.name
        for person, label, chance in ((self.wife, "配偶", 1), (self.in_law, "妻弟", 0.75), (self.mother, "母亲", 0.6)):
            if rng.random() < chance:
                person.relation = (self.official.name, label)

        # The chances that the case holds each one's call log and statement.
        chances = {
            self.official: (1, 0.95),
            self.boss: (0.9, 0.9),
            self.broker: (0.85, 0.8),
            self.secretary: (0.8, 0.2),
            self.wife: (0.6, 0.85),
            self.in_law: (0.35, 0.85),
            self.colleague: (0.6, 0.5),
            self.accountant: (0.4, 0.8),
            self.shopkeeper: (0.4, 0.85),
            self.rival: (0.5, 0.4),
            self.firm: (0, 0.85),
        }
        for person, (log, statement) in chances.items():
            if rng.random() < log:
                obtain_log(world, person.line)
            if rng.random() < statement:
                person.statement = rng.choices(["disclosure", "counter", "download"], [6, 2.5, 1.5])[0]
        self.adults = [person for person in chances if person is not self.firm]
        self.listed = self.adults + [self.firm] + [self.mother] * bool(self.mother.relation[0])
        self.takers = [self.official, self.wife, self.in_law]
        self.givers = [self.boss, self.accountant, self.broker, self.firm]
        self.bystanders = [self.mother, self.secretary, self.colleague, self.shopkeeper, self.rival]
