-- Money as banks and wallets give it.

alter table transfer
    add balance numeric, add cash boolean not null default false, add branch text,
    add currency text not null default '', add nature text check (nature in ('own', 'refund', 'closed')), add card text,
    add echo_in int, add card_account int;
alter table transfer_repeat
    add balance numeric, add cash boolean not null default false, add branch text,
    add currency text not null default '', add nature text, add card text;
alter table transfer add uncounted_in int generated always as (
    least(reversed_in, echo_in, case when nature in ('own', 'closed') then import_no end)
) stored;
comment on column transfer.balance is 'After this entry, where the file gives it';
comment on column transfer.currency is 'An ISO 4217 code, or empty for the currency of the case''s region';
comment on column transfer.nature is
    'own: between the holder''s own pockets. refund: of an earlier payment. closed: an order that was closed or sent back';
comment on column transfer.card is
    'Only in a wallet''s or a shop''s bill: the last digits of the bank card that the money came from or went to, * if it gives none, '
    '"wallet" if a wallet paid the shop, or empty';
comment on column transfer.echo_in is 'On a card''s or a shop''s entry that a wallet''s bill shows too: the import that made that known';
comment on column transfer.card_account is 'On that entry of the wallet: the account of the card';
comment on column transfer.uncounted_in is 'The import since which this entry is in no total';

update transfer set cash = true
where other = 0 and memo ~* '现金|取现|现存|现支|卡取|卡存|(ATM|CRS|柜台|柜面|自助).{0,2}[存取]|\mcash\M'
  and memo !~* '费|转|理财|分红|管理|红包|奖励|返|\mfee|back';

-- Each entry as its own account sees it, and again as the other end does until that end has an entry of its own.
create view transfer_end with (security_invoker) as
select case_id, booked_at, import_no, row_no, own, other, sheet, amount, memo, serial, grain, balance, cash, branch,
       currency, nature, card, reversed_in, echo_in, uncounted_in, null::int as twin_in
from transfer
union all
select case_id, booked_at, import_no, row_no, other, own, sheet, -amount, memo, serial, grain, null, cash, branch,
       currency, nature, card, reversed_in, echo_in, least(uncounted_in, twin_in), twin_in
from transfer where other <> 0;

-- Each sum that really moved, once, however many statements show it. An end is 0 where nobody is named, as with cash.
create view movement with (security_invoker) as
select case_id, booked_at, grain, import_no, sheet, row_no,
       case when amount < 0 then own else far end as payer, case when amount < 0 then far else own end as payee,
       abs(amount) as amount, currency, cash, nature, memo, branch, own, balance, card_account
from (
    select *, coalesce(case when nature = 'own' then card_account end, twin_account, other) as far from transfer
) entry
where reversed_in is null and echo_in is null and second_in is null and nature is distinct from 'closed' and amount <> 0;

-- Those that are neither a wallet's own move nor a refund, and in the case's currency, so that they can be added up.
create view payment with (security_invoker) as select * from movement where nature is null and currency = '';

-- A wallet's bill names who was paid, where the card's statement names only the wallet's company. So the wallet's entry
-- counts. The card is known by its last digits, or else by its holder. An entry is the echo of at most one other.
create function match_echoes(wanted bigint) returns void language plpgsql as $$
begin
    update transfer set echo_in = null, card_account = null
    where case_id = wanted and (echo_in is not null or card_account is not null);
    if not exists (select from transfer where case_id = wanted and card <> '') then
        return;
    end if;

    -- A shop's bill and a wallet's name their holder by different nicknames, so the amount, the time and the shop decide.
    create temporary table echo (shop tid unique, wallet tid unique, known int) on commit drop;
    insert into echo
    select s.ctid, w.ctid, greatest(s.import_no, w.import_no)
    from transfer s
    join transfer w on (w.case_id, w.amount, w.currency) = (wanted, s.amount, s.currency) and w.card <> 'wallet'
    left join account theirs on (theirs.case_id, theirs.no) = (wanted, w.other)
    left join person their_name on (their_name.case_id, their_name.no) = (wanted, theirs.person_no),
    lateral (select abs(date_part('epoch', w.booked_at - s.booked_at))) apart (seconds)
    where s.case_id = wanted and s.card = 'wallet' and s.import_no <> w.import_no and seconds <= 600
      and s.nature is not distinct from w.nature
      and (w.other = s.other and s.other <> 0 or concat(w.memo, their_name.name) ~ '美团|三快|大众点评|京东')
    order by seconds, s.import_no, s.sheet, s.row_no, w.import_no, w.sheet, w.row_no
    on conflict do nothing;
    update transfer t set echo_in = known from echo where t.case_id = wanted and t.ctid = shop;
    drop table echo;

    create temporary table entry on commit drop as
    select row_number() over (order by import_no, sheet, row_no) as id, import_no, sheet, row_no, own, card, currency,
           booked_at, (booked_at at time zone (select timezone from cases where case_id = wanted))::date as day,
           grain < 2 as timed, right(mine.number, 4) as digits, mine.person_no, holder.name,
           nature, amount,
           coalesce(substring(memo from '服务费[¥￥]?([0-9]+\.[0-9]+)')::numeric, 0) as fee,
           concat(memo, branch, their_name.name) ~* '财付通|微信|支付宝|零钱|余额宝|京东|网银在线|美团|钱袋宝|tenpay|wechat|alipay'
               as names_wallet
    from transfer t join account mine on (mine.case_id, mine.no) = (wanted, own)
    left join person holder on (holder.case_id, holder.no) = (wanted, mine.person_no)
    left join account theirs on (theirs.case_id, theirs.no) = (wanted, other)
    left join person their_name on (their_name.case_id, their_name.no) = (wanted, theirs.person_no)
    where t.case_id = wanted and echo_in is null and (card <> '' or card is null and not cash and reversed_in is null);
    analyze entry;

    create temporary table echo (id bigint unique, card_id bigint unique, known int, account int) on commit drop;
    insert into echo
    select w.id, c.id, greatest(w.import_no, c.import_no), c.own
    from (
        select *, day + generate_series(-1, 2) as near,
               case when nature = 'own' then -amount - fee else amount end as on_card
        from entry where card is not null
    ) w
    join entry c on (c.amount, c.currency, c.day) = (w.on_card, w.currency, w.near) and c.card is null,
    lateral (select case when w.timed and c.timed then abs(date_part('epoch', c.booked_at - w.booked_at)) end) apart (seconds)
    where (c.digits = w.card or c.names_wallet and (c.person_no = w.person_no or c.name = w.name))
      -- A card is charged at once. Money sent to it may take until the next working day.
      and (coalesce(seconds <= 600, c.day = w.day) or c.names_wallet and c.day >= w.day and (seconds is null or c.amount > 0))
    order by c.digits = w.card desc, c.names_wallet desc, abs(c.day - w.day), seconds, w.id, c.id
    on conflict do nothing;

    update transfer t set echo_in = marked.known, card_account = marked.account
    from (select card_id as id, known, null as account from echo union all select id, null, account from echo) marked
    join entry using (id)
    where t.case_id = wanted and (t.import_no, t.sheet, t.row_no) = (entry.import_no, entry.sheet, entry.row_no);
    drop table entry, echo;
end $$;

-- Banks book one payment up to three days apart. That much is allowed where both entries name each other, by account,
-- holder or name. Otherwise the twin must be on the same day. An entry is the twin of at most one other.
create function match_twins(wanted bigint) returns void language plpgsql as $$
begin
    create temporary table entry on commit drop as
    select row_number() over (order by import_no, sheet, row_no) as id, import_no, sheet, row_no, own, other, amount,
           (booked_at at time zone (select timezone from cases where case_id = wanted))::date as day, booked_at, grain,
           currency, coalesce(-mine.person_no, own) as holder, coalesce(-theirs.person_no, other) as other_holder,
           my_name.name, their_name.name as other_name, theirs.number !~ '^$|\*' as definite
    from transfer t join account mine on (mine.case_id, mine.no) = (wanted, own)
    left join account theirs on (theirs.case_id, theirs.no) = (wanted, other)
    left join person my_name on (my_name.case_id, my_name.no) = (wanted, mine.person_no)
    left join person their_name on (their_name.case_id, their_name.no) = (wanted, theirs.person_no)
    where t.case_id = wanted and uncounted_in is null and amount <> 0;
    analyze entry;

    create temporary table twin (paid bigint unique, received bigint unique) on commit drop;
    insert into twin
    select case when e.amount < 0 then e.id else t.id end, case when e.amount < 0 then t.id else e.id end
    from (select *, day + generate_series(-3, 3) as near from entry where other_holder in (select holder from entry)) e
    join entry t on (t.holder, t.amount, t.currency, t.day) = (e.other_holder, -e.amount, e.currency, e.near),
    lateral (select coalesce(t.other_holder = e.holder or t.other_name = e.name, false) as mutual) naming
    where (mutual or t.day = e.day) and (t.own = e.other or mutual or not e.definite) and t.own <> e.own
    order by mutual desc, t.own = e.other desc, abs(date_part('epoch', t.booked_at - e.booked_at)), e.id, t.id
    on conflict do nothing;
    analyze twin;

    with sides as (
        select e.id, t.own, greatest(e.import_no, t.import_no) as known,
               coalesce(e.other_holder = t.holder or e.other_name = t.name, false) as names_it,
               coalesce(t.other_holder = e.holder or t.other_name = e.name, false) as is_named,
               (e.grain, e.amount) > (t.grain, t.amount) as later
        from (table twin union all select received, paid from twin) as pair (id, twin_id)
        join entry e using (id) join entry t on t.id = twin_id
    ), found as (
        select id, case when names_it then known end as twin_in, case when names_it then own end as twin_account,
               case when not names_it or is_named and later then known end as second_in
        from sides
    )
    update transfer t set (twin_in, twin_account, second_in) = (found.twin_in, found.twin_account, found.second_in)
    from entry left join found using (id)
    where t.case_id = wanted and (t.import_no, t.sheet, t.row_no) = (entry.import_no, entry.sheet, entry.row_no)
      and (t.twin_in, t.twin_account, t.second_in) is distinct from (found.twin_in, found.twin_account, found.second_in);
    drop table entry, twin;
end $$;
select match_twins(case_id) from (select distinct case_id from transfer) as with_transfers;

-- Another currency has a column of its own, so that no sum of `amount` mixes two.
-- It cannot read transfer_end, which runs with its reader's rights.
create or replace view model_views.transfers with (security_barrier) as
select '[A' || own::text || ']' as own, '[A' || nullif(other, 0)::text || ']' as other,
       case when grain < 2 then booked_at at time zone (select timezone from model_gate.scope) end as booked_at,
       case when currency = '' then amount end as amount,
       (booked_at at time zone (select timezone from model_gate.scope))::date as day,
       cash, nature is not distinct from 'refund' as refund, balance,
       nullif(currency, '') as foreign_currency, case when currency <> '' then amount end as foreign_amount
from (
    select case_id, own, other, booked_at, grain, amount, cash, nature, balance, currency, uncounted_in from transfer
    union all
    select case_id, other, own, booked_at, grain, -amount, cash, nature, null, currency, uncounted_in
    from transfer where other <> 0 and twin_in is null
) ends
where uncounted_in is null and case_id = model_gate.scoped_case('transfers');
