//! The labels of the simulated menus that the menu model is trained on. An English study draws its
//! menus from the same words.

const COUNTRIES: &str = "Albania,Algeria,Angola,Argentina,Armenia,Australia,Austria,Bahamas,Bangladesh,Belgium,Belize,\
Benin,Bhutan,Bolivia,Botswana,Brazil,Bulgaria,Cambodia,Cameroon,Canada,Chad,Chile,China,Colombia,Costa Rica,Croatia,Cuba,\
Cyprus,Denmark,Ecuador,Egypt,Estonia,Ethiopia,Fiji,Finland,France,Gabon,Georgia,Germany,Ghana,Greece,Guatemala,Haiti,\
Honduras,Hungary,Iceland,India,Indonesia,Ireland,Italy,Jamaica,Japan,Jordan,Kazakhstan,Kenya,Kuwait,Laos,Latvia,Lebanon,\
Lithuania,Luxembourg,Madagascar,Malaysia,Mali,Malta,Mexico,Mongolia,Morocco,Mozambique,Namibia,Nepal,Netherlands,\
New Zealand,Nicaragua,Nigeria,Norway,Oman,Pakistan,Panama,Paraguay,Peru,Philippines,Poland,Portugal,Qatar,Romania,Rwanda,\
Senegal,Serbia,Singapore,Slovenia,South Africa,Spain,Sri Lanka,Sweden,Switzerland,Tanzania,Thailand,Tunisia,Uganda,\
Ukraine,Uruguay,Venezuela,Vietnam,Zambia,Zimbabwe";

const GROUPS: &str = "Apple Banana Cherry Mango,Carrot Onion Potato Spinach,Lion Tiger Leopard Cheetah,\
Eagle Sparrow Robin Pigeon,Salmon Trout Tuna Herring,Oak Maple Birch Willow,Rose Tulip Daisy Orchid,\
Red Blue Green Yellow,Piano Violin Flute Trumpet,Tennis Hockey Rugby Golf,Hammer Wrench Drill Pliers,\
Chair Table Sofa Wardrobe,Shirt Jacket Sweater Coat,Boots Sandals Slippers Sneakers,Bus Train Tram Taxi,\
Canoe Yacht Ferry Kayak,Coffee Tea Juice Lemonade,Fork Spoon Knife Ladle,Gold Silver Copper Iron,\
Ruby Diamond Emerald Pearl,Rain Snow Fog Thunder,River Lake Ocean Pond,Doctor Nurse Dentist Surgeon,\
Mother Uncle Sister Cousin,Elbow Knee Ankle Wrist,Paris London Madrid Berlin,Circle Square Triangle Oval,\
Monday Tuesday Friday Sunday,Ant Beetle Wasp Moth,Pepper Ginger Nutmeg Cinnamon,Cotton Wool Silk Linen,\
Chess Poker Bingo Dominoes,Castle Cottage Palace Cabin,Waltz Tango Ballet Samba,Pencil Eraser Stapler Notebook,\
Kitchen Attic Cellar Bedroom";

pub fn countries() -> impl Iterator<Item = &'static str> {
    COUNTRIES.split(',')
}

/// Groups of four related words.
pub fn groups() -> Vec<Vec<String>> {
    GROUPS
        .split(',')
        .map(|group| group.split(' ').map(String::from).collect())
        .collect()
}
